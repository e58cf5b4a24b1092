import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { Play } from '../plays/access/play.js';
import { UncountedPlaysService } from '../plays/activity/uncounted-plays.service.js';
import type { Fault } from '../rules/rules-protocol.js';
import type { Match } from './match.entity.js';

/** Takes faults in a Game's rules to its insights, which count every error under a play. */
@Injectable()
export class RulesFaultsService {
  constructor(
    private readonly database: Database,
    private readonly plays: UncountedPlaysService,
  ) {}

  /** Says whether the play took any. A line means something only in the version that it counts under. */
  async report(play: Play, versionId: string, faults: Fault[]): Promise<boolean> {
    if (play.preview || play.versionId !== versionId) return false;
    const taken = [];
    for (const fault of faults)
      taken.push(await this.plays.addError(play.id, { kind: 'rules_error', ...fault }));
    return taken.includes(true);
  }

  /** For a step that no play took. */
  async keep(matchId: string, faults: Fault[]): Promise<void> {
    if (faults.length === 0) return;
    await this.database.query(
      `UPDATE matches SET unreported_faults = coalesce(unreported_faults, '[]') || $2::jsonb WHERE id = $1`,
      [matchId, JSON.stringify(faults)],
    );
  }

  /** The first player to come back to a match has met what went wrong in it. */
  async reportKept(
    play: Play,
    { id, versionId, unreportedFaults }: Pick<Match, 'id' | 'versionId' | 'unreportedFaults'>,
  ): Promise<void> {
    if (!unreportedFaults || !(await this.report(play, versionId, unreportedFaults))) return;
    await this.database.query(
      'UPDATE matches SET unreported_faults = NULL WHERE id = $1 AND unreported_faults = $2',
      [id, JSON.stringify(unreportedFaults)],
    );
  }
}
