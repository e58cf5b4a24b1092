import { Injectable } from '@nestjs/common';
import { Clock, DAY, utcDay } from '../../../platform/clock.js';
import { repeatWhileFull } from '../../../platform/database/batches.js';
import { Database } from '../../../platform/database/database.js';
import { BatchedDeletion } from '../../../platform/deletion/batched-deletion.js';
import { ScheduledJob } from '../../../platform/queue/scheduled-job.decorator.js';
import { PLAY_LIFE } from '../access/play.js';
import { DAY_COUNTS, WEEK_DAYS } from './day-counts.js';
import { GamePlayer } from './game-player.entity.js';
import { GameVisitor } from './game-visitor.entity.js';
import { PlayRecord } from './play-record.entity.js';

/** A guest who stays away for longer counts as new. */
const GUEST_MEMORY = 30 * DAY;

/** Leaves out changes that others hold, so that it never waits for them. */
const ADD_UP = `
  WITH gone AS (
    DELETE FROM game_day_changes WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM game_day_changes LIMIT $1 FOR UPDATE SKIP LOCKED)) RETURNING *
  ), added AS (
    UPDATE game_days d SET ${DAY_COUNTS.map((name) => `${name} = d.${name} + sums.${name}`).join()}
    FROM (SELECT game_id, day, ${DAY_COUNTS.map((name) => `sum(${name}) AS ${name}`).join()} FROM gone GROUP BY 1, 2) AS sums
    WHERE d.game_id = sums.game_id AND d.day = sums.day)
  SELECT count(*)::int = $1 AS "isFull" FROM gone`;

/** Keeps the tables of plays small. */
@Injectable()
export class PlayUpkeepService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly deletion: BatchedDeletion,
  ) {}

  /** A change is deleted and added in one statement, so no reader counts it twice or misses it. */
  @ScheduledJob('add-up-plays')
  async addUpChanges(): Promise<void> {
    await repeatWhileFull((size) => this.database.query(ADD_UP, [size]));
  }

  /** The daily totals have all that is wanted of these rows. An account's go with the account. */
  @ScheduledJob('delete-expired-plays')
  async deleteExpired(): Promise<void> {
    const ago = (span: number) => this.clock.fromNow(-span);
    for (const [entity, condition, cutoff] of [
      [PlayRecord, 'started_at < $1', ago(PLAY_LIFE)],
      [GamePlayer, 'account_id IS NULL AND last_day < $1', utcDay(ago(GUEST_MEMORY))],
      [GameVisitor, 'last_day <= $1', utcDay(ago(WEEK_DAYS * DAY))],
    ] as const) {
      await this.deletion.deleteWhere(entity, condition, cutoff);
    }
  }
}
