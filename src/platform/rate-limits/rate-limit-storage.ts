import { Injectable } from '@nestjs/common';
import type { ThrottlerStorage } from '@nestjs/throttler';
import { Batcher } from '../batcher.js';
import { Clock } from '../clock.js';
import { Database } from '../database/database.js';
import { Chore } from '../queue/chore.decorator.js';

export interface Allowance {
  key: string;
  limit: number;
  windowMs: number;
  /** Makes it a bucket that holds `limit + burst`. Without it, the window rolls. */
  burst?: number;
}

export interface Refusal {
  /** Which of the allowances has run out. */
  index: number;
  resetAt: Date;
}

interface Outcome {
  granted: number;
  refused_index: number;
  reset_at_ms: number;
}

/** Counts in PostgreSQL, so that every process sees the same figures. */
@Injectable()
export class RateLimitStorage implements ThrottlerStorage {
  private readonly takers = new Batcher((requests: Allowance[][]) => this.takeEach(requests));

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Uses one of every allowance, or none of them. Never call it inside a transaction. */
  take(allowances: Allowance[]): Promise<Refusal | null> {
    return this.takers.load(allowances);
  }

  async increment(
    key: string,
    windowMs: number,
    limit: number,
  ): ReturnType<ThrottlerStorage['increment']> {
    const refusal = await this.take([{ key, limit, windowMs }]);
    const seconds = refusal ? (refusal.resetAt.getTime() - this.clock.now().getTime()) / 1000 : 0;
    return {
      isBlocked: refusal !== null,
      timeToBlockExpire: seconds,
      // These two only feed the X-RateLimit headers, which are switched off.
      totalHits: 0,
      timeToExpire: seconds,
    };
  }

  @Chore()
  async forgetExpired(): Promise<void> {
    const now = [this.clock.now().getTime()];
    await this.database.query('DELETE FROM allowance_uses WHERE expires_ms <= $1', now);
    // A row that a request has locked is about to be renewed, and waiting for it could deadlock.
    await this.database.query(
      `DELETE FROM allowances WHERE key IN
         (SELECT key FROM allowances WHERE expires_ms <= $1 FOR UPDATE SKIP LOCKED)`,
      now,
    );
  }

  /** Requests for the same allowances are asked for together, and granted in order. */
  private async takeEach(requests: Allowance[][]): Promise<(Refusal | null)[]> {
    const claims = new Map<string, { index: number; allowances: Allowance[]; wanted: number }>();
    const places = requests.map((allowances) => {
      const id = allowances.map(({ key }) => key).join();
      const claim = claims.get(id) ?? { index: claims.size, allowances, wanted: 0 };
      claims.set(id, claim);
      return { index: claim.index, place: claim.wanted++ };
    });
    const outcomes = await this.database.query<Outcome>('SELECT * FROM take_allowances($1, $2)', [
      JSON.stringify([...claims.values()]),
      this.clock.now().getTime(),
    ]);
    return places.map(({ index, place }) => {
      const { granted, refused_index, reset_at_ms } = outcomes[index] as Outcome;
      return place < granted ? null : { index: refused_index, resetAt: new Date(reset_at_ms) };
    });
  }
}
