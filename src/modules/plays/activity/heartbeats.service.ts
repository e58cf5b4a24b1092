import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { ObservedPlay } from '../../../browser/observed-play.js';
import type { ResponseOf } from '../../../browser/player-api.js';
import { Batcher } from '../../../platform/batcher.js';
import { Clock, SECOND } from '../../../platform/clock.js';
import { retryDeadlock } from '../../../platform/database/violates.js';
import { LocalLimits } from '../../../platform/rate-limits/local-limits.js';
import type { Limit } from '../../../platform/rate-limits/request-limit.js';
import { assertAdmits, PlayAccessService } from '../access/play-access.service.js';
import type { Claimant } from '../access/play-access.service.js';
import { PLAY_LIFE } from '../access/play.js';
import type { Player } from '../access/play.js';
import { readObserved } from './observed-play.js';

/** Nobody waits for a heartbeat's answer, so on a busy server those of this long share a statement. */
const MIN_MS_BETWEEN_BATCHES = 20;

interface Heartbeat extends Claimant {
  /** The play's. */
  id: string;
  player: Player;
  seconds: number;
  observed?: ObservedPlay;
}

const OBSERVATIONS: Limit = {
  subject: 'Observation',
  limit: 'LIMIT_OBSERVATIONS_PER_MINUTE',
  window: 'minute',
};

const OBSERVATIONS_OF_ADDRESS: Limit = {
  subject: "This address's observation",
  limit: 'LIMIT_ADDRESS_OBSERVATIONS_PER_MINUTE',
  window: 'minute',
};

// Browsers can claim anything, so a play's time never shrinks and never passes the time since its
// start. It is stored whatever the policy says, as a player's last seconds were played too.
const STORE_SECONDS = `
  WITH before AS (
    SELECT id, game_id, started_at, seconds, least(claimed, ceil(extract(epoch FROM $10::timestamptz - started_at)))::int AS after,
      sequence, sent, sequence > observed_sequence AS is_newer
    FROM plays JOIN (
      SELECT id, max(seconds) AS claimed, max(sequence) AS sequence, (array_agg(observed ORDER BY sequence DESC))[1] AS sent
      FROM unnest($8::uuid[], $9::int[], $11::int[], $12::text[]) AS sent (id, seconds, sequence, observed) GROUP BY id
    ) AS claims USING (id)
    ORDER BY id FOR NO KEY UPDATE OF plays
  ), stored AS (
    UPDATE plays SET seconds = greatest(after, before.seconds), is_counted = device IS NULL,
      observed = CASE WHEN is_newer THEN sent::jsonb ELSE observed END, observed_sequence = greatest(sequence, observed_sequence)
    FROM before WHERE plays.id = before.id AND (after > before.seconds OR is_newer)
  ), counted AS (
    INSERT INTO game_day_changes (game_id, day, seconds)
    SELECT game_id, (started_at AT TIME ZONE 'UTC')::date, sum(after - seconds) FROM before WHERE after > seconds GROUP BY 1, 2
  )`;

/** One statement stores the time and the observations of a batch of plays, and asks the policy about each afresh. */
@Injectable()
export class HeartbeatsService {
  private readonly batcher = new Batcher((heartbeats: Heartbeat[]) => this.storeEach(heartbeats));
  private pause: Promise<void> | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly limits: LocalLimits,
    private readonly playAccess: PlayAccessService,
  ) {}

  /** Throws if the play is over. */
  async take(heartbeat: Heartbeat, sent: unknown, address: string): Promise<ResponseOf<'time'>> {
    const { gameId, player, preview } = heartbeat;
    // The page sends it again with its next heartbeat if the Game is over its limit.
    const tookObserved =
      sent === undefined ? undefined : !!preview || this.mayObserve(gameId, address);
    const observed = tookObserved && !preview ? readObserved(sent, player) : undefined;
    await this.pause;
    const access = assertAdmits(await this.batcher.load({ ...heartbeat, observed }), heartbeat);
    return { liveVersionId: preview ? undefined : access.liveVersionId, tookObserved };
  }

  /** The address counts first, so that one cannot use up the Game's limit. */
  private mayObserve(gameId: string, address: string): boolean {
    return (
      this.limits.tryUse(OBSERVATIONS_OF_ADDRESS, `${address} ${gameId}`) &&
      this.limits.tryUse(OBSERVATIONS, gameId)
    );
  }

  private storeEach(heartbeats: Heartbeat[]) {
    this.pause = sleep(MIN_MS_BETWEEN_BATCHES);
    const parameters = [
      heartbeats.map(({ id }) => id),
      heartbeats.map(({ seconds }) => Math.min(Math.round(seconds), PLAY_LIFE / SECOND)),
      this.clock.now(),
      heartbeats.map(({ observed }) => observed?.sequence ?? 0),
      heartbeats.map(({ observed }) => (observed ? JSON.stringify(observed) : null)),
    ];
    return retryDeadlock(() =>
      this.playAccess.askWith({ sql: STORE_SECONDS, parameters }, heartbeats),
    );
  }
}
