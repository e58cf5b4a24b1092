import { Injectable, Logger } from '@nestjs/common';
import type { OnModuleDestroy } from '@nestjs/common';
import { GUEST } from '../../platform/actor.js';
import { Clock, DAY } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { runWithRests } from '../../platform/database/batches.js';
import { Database } from '../../platform/database/database.js';
import { BatchedDeletion } from '../../platform/deletion/batched-deletion.js';
import { JobRuns } from '../../platform/queue/job-runs.js';
import { ScheduledJob } from '../../platform/queue/scheduled-job.decorator.js';
import { PolicyService } from '../policy/policy.service.js';
import { MatchStore } from './match-store.service.js';
import { Match } from './match.entity.js';
import { MatchesReadModel } from './matches.read-model.js';
import { MatchesService } from './matches.service.js';

/** For each Game, so that one with slow rules holds up no other. */
const BATCH_SIZE = 20;

const OVERDUE = `
  SELECT id FROM (
    SELECT id, row_number() OVER (PARTITION BY game_id ORDER BY deadline) AS place
    FROM matches WHERE deadline <= $1) AS overdue
  WHERE place <= $2 ORDER BY place`;

/** Each Game with too many finished matches, and when the latest of those past the limit ended. */
const CROWDED = `
  SELECT game_id AS "gameId", (SELECT finished_at FROM matches WHERE game_id = m.game_id AND finished_at IS NOT NULL
    ORDER BY finished_at DESC OFFSET $1 LIMIT 1) AS until
  FROM matches m WHERE finished_at IS NOT NULL GROUP BY game_id HAVING count(*) > $1`;

const PAST_THE_CUT = `
  game_id = ($1::json ->> 'gameId')::uuid AND finished_at <= ($1::json ->> 'until')::timestamptz
  AND (NOT is_daily OR finished_at < ($1::json ->> 'keepFrom')::timestamptz)`;

/** Ends the matches that nobody comes back to. */
@Injectable()
export class MatchUpkeepService implements OnModuleDestroy {
  private readonly runs = new JobRuns();

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly policy: PolicyService,
    private readonly deletion: BatchedDeletion,
    private readonly readModel: MatchesReadModel,
    private readonly matches: MatchesService,
    private readonly store: MatchStore,
  ) {}

  /** A player who opens an overdue match ends it at once. This is for the others. */
  @ScheduledJob('end-overdue-matches')
  async endOverdue(): Promise<void> {
    await runWithRests(this.inBatches(), this.runs.start());
  }

  /** Strangers meet only in the live version, so these would wait in vain. */
  @ScheduledJob('end-stranded-matches')
  async endStranded(): Promise<void> {
    for (const { id, revision } of await this.readModel.stranded()) {
      const { affected } = await this.database.repository(Match).delete({ id, revision });
      if (affected) await this.store.announce({ id, revision: revision + 1 });
    }
  }

  @ScheduledJob('delete-expired-matches')
  async deleteExpired(): Promise<void> {
    await this.deletion.deleteWhere(Match, 'expires_at <= $1', this.clock.now());
    const crowded = await this.database.query<{ gameId: string; until: Date }>(CROWDED, [
      this.settings.LIMIT_FINISHED_MATCHES,
    ]);
    // Today's daily match is what keeps its player from a second try.
    const keepFrom = this.clock.fromNow(-DAY);
    for (const cut of crowded)
      await this.deletion.deleteWhere(Match, PAST_THE_CUT, { ...cut, keepFrom });
  }

  onModuleDestroy(): void {
    this.runs.stopAll();
  }

  private async *inBatches(): AsyncGenerator<void> {
    for (let hasMore = true; hasMore;) {
      const rows = await this.database.query<{ id: string }>(OVERDUE, [
        this.clock.now(),
        BATCH_SIZE,
      ]);
      hasMore = rows.length > 0;
      for (const { id } of rows) {
        await this.end(id).catch((error: unknown) => {
          // It would come first again, so it and the rest wait for the next run.
          hasMore = false;
          new Logger('Matches').error(`Match ${id} could not be ended`, (error as Error).stack);
        });
        yield;
      }
    }
  }

  /** Nobody can move in a suspended Game, so there the turn gets another day. */
  private async end(id: string): Promise<void> {
    const match = await this.readModel.find('id', id);
    const access = match && (await this.policy.accessTo(GUEST, { id: match.gameId }));
    if (match && access && !access.isSuspended)
      await this.matches.settle({ game: access.game }, match);
    else await this.database.repository(Match).update(id, { deadline: this.clock.fromNow(DAY) });
  }
}
