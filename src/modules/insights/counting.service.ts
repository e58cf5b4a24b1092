import { Injectable } from '@nestjs/common';
import type { OnModuleDestroy } from '@nestjs/common';
import { Clock, DAY, utcDay } from '../../platform/clock.js';
import { runWithRests } from '../../platform/database/batches.js';
import { Database } from '../../platform/database/database.js';
import { violates } from '../../platform/database/violates.js';
import { BatchedDeletion } from '../../platform/deletion/batched-deletion.js';
import { JobRuns } from '../../platform/queue/job-runs.js';
import { ScheduledJob } from '../../platform/queue/scheduled-job.decorator.js';
import { UncountedPlaysService } from '../plays/activity/uncounted-plays.service.js';
import { countPlay } from './count-play.js';
import type { Counted } from './count-play.js';
import { InsightDay, KEPT_DAYS } from './insight-day.entity.js';
import { groupBy, tallyOf } from './slices.js';
import type { Slice } from './slices.js';
import { emptyTally, withinLimits } from './tally.js';

/** Small, since a heartbeat of one of these plays waits for the batch. */
const BATCH_SIZE = 200;
/** A request counts this many batches itself, so that a small Game's figures are never behind. */
const BATCHES_PER_REQUEST = 5;
/** For one day, version and device. */
const MAX_ERRORS = 30;
const MAX_STEPS = 100;

/** Adds plays up into `InsightDay` rows. */
@Injectable()
export class CountingService implements OnModuleDestroy {
  private readonly runs = new JobRuns();

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly plays: UncountedPlaysService,
    private readonly deletion: BatchedDeletion,
  ) {}

  @ScheduledJob('count-insights')
  async countAll(): Promise<void> {
    await runWithRests(this.countInTurns(await this.plays.games()), this.runs.start());
  }

  async catchUp(gameIds: string[]): Promise<void> {
    const batches = this.countInTurns(await this.plays.games(gameIds));
    for (let left = BATCHES_PER_REQUEST; left > 0; left--) if ((await batches.next()).done) return;
  }

  @ScheduledJob('delete-expired-insights')
  async deleteExpired(): Promise<void> {
    const cutoff = utcDay(this.clock.fromNow(-KEPT_DAYS * DAY));
    await this.deletion.deleteWhere(InsightDay, 'day <= $1', cutoff);
  }

  onModuleDestroy(): void {
    this.runs.stopAll();
  }

  /** One batch for each Game in turn, so that a busy one holds up no other. */
  private async *countInTurns(waiting: string[]): AsyncGenerator<void> {
    for (const gameId of waiting) {
      const count = await this.countBatch(gameId).catch((error: unknown) => {
        if (violates(error, 'insight_days_game_id_fkey')) return 0;
        throw error;
      });
      if (count === BATCH_SIZE) waiting.push(gameId);
      yield;
    }
  }

  private countBatch(gameId: string): Promise<number> {
    return this.database.transaction(async () => {
      await this.database.lockName(`insights ${gameId}`);
      const plays = await this.plays.take<Counted>(gameId, BATCH_SIZE);
      const changes: Slice[] = [];
      const notes = plays.map((play) => {
        const { id, versionId, device, startedAt, cohort } = play;
        const { change, counted } = countPlay(play);
        changes.push({ day: utcDay(startedAt), versionId, device, tally: change });
        if (cohort && !play.counted)
          changes.push({
            ...cohort,
            tally: { ...emptyTally(), counts: { [`cohort ${cohort.age}`]: 1 } },
          });
        return { id, note: counted };
      });
      if (plays.length === 0) return 0;
      await this.add(gameId, changes);
      await this.plays.markCounted(notes);
      return plays.length;
    });
  }

  private async add(gameId: string, changes: Slice[]): Promise<void> {
    const days = this.database.repository(InsightDay);
    const keyOf = ({ day, versionId, device }: Slice) => ({ gameId, day, versionId, device });
    const byKey = (slices: Slice[]) => groupBy(slices, (slice) => JSON.stringify(keyOf(slice)));
    const stored = await days.findBy(byKey(changes).map(([first]) => keyOf(first)));
    const rows = byKey([...stored, ...changes]).map((slices) => {
      const tally = withinLimits(tallyOf(slices), MAX_ERRORS, MAX_STEPS);
      const errorSignatures = [...new Set(tally.errors.flatMap(({ signatures }) => signatures))];
      return { ...keyOf(slices[0]), tally, errorSignatures };
    });
    await days.upsert(rows, ['gameId', 'day', 'versionId', 'device']);
  }
}
