import { Injectable } from '@nestjs/common';
import type { ThrottlerStorage } from '@nestjs/throttler';
import { Clock } from '../clock.js';
import { Coalescer } from '../coalescer.js';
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
  private readonly takers = new Coalescer<Outcome[]>();

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Uses one of every allowance, or none of them. Never call it inside a transaction. */
  async take(allowances: Allowance[]): Promise<Refusal | null> {
    const keys = allowances.map(({ key }) => key);
    const { result, place } = await this.takers.join(keys.join(), (wanted) =>
      this.database.query<Outcome>('SELECT * FROM take_allowances($1, $2, $3, $4, $5, $6)', [
        keys,
        allowances.map(({ limit }) => limit),
        allowances.map(({ windowMs }) => windowMs),
        allowances.map(({ burst }) => burst ?? null),
        wanted,
        this.clock.now().getTime(),
      ]),
    );
    const [outcome] = result as [Outcome];
    if (place < outcome.granted) return null;
    return { index: outcome.refused_index, resetAt: new Date(outcome.reset_at_ms) };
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
}
