import { Injectable } from '@nestjs/common';
import { GUEST } from '../../../platform/actor.js';
import { Database } from '../../../platform/database/database.js';
import { GamesService } from '../../games/games.service.js';
import { PolicyService } from '../../policy/policy.service.js';
import { VersionsService } from '../../versions/versions.service.js';
import { PlaytestErrors } from '../playtest.errors.js';
import { AutomaticRunsService } from './automatic-runs.service.js';
import { findPhoneProblem } from './phone-fit.js';

/** Finds out whether a published Game's live version fits a phone, by running it in a browser. */
@Injectable()
export class PhoneChecksService {
  constructor(
    private readonly database: Database,
    private readonly policy: PolicyService,
    private readonly games: GamesService,
    private readonly versions: VersionsService,
    private readonly runs: AutomaticRunsService,
  ) {}

  async check(gameId: string, versionId: string): Promise<void> {
    // The Game may have been suspended or hidden since its job was queued.
    const access = await this.policy.accessTo(GUEST, { id: gameId });
    if (!access?.allows('autoCover')) return;
    const { game } = access;
    const version = await this.versions.live(gameId);
    if (version.id !== versionId) return;
    const problem = await findPhoneProblem(async (plan) => {
      const { others, report } = await this.runs.run(game, version, plan);
      // A worker of release 0.1 skips the steps that measure. The job is tried again later.
      if (!others) throw PlaytestErrors.workerOutdated();
      return report.values ?? [];
    }, game.orientation);
    await this.database.transaction(async () => {
      // A change during the run has queued a job of its own.
      const locked = await this.games.lock({ id: gameId });
      if (locked?.orientation !== game.orientation) return;
      if ((await this.versions.live(gameId)).id !== versionId) return;
      await this.games.setPhoneCheck(gameId, versionId, problem);
    });
  }
}
