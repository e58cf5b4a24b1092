import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Clock } from '../clock.js';
import { Settings } from '../config/settings.js';
import { PlatformErrors } from '../platform.errors.js';
import { sizeOf, WINDOW_MS } from './request-limit.js';
import type { Limit } from './request-limit.js';

/** One use adds the window's length to `level`, and each millisecond drains the limit from it. */
interface Bucket {
  level: number;
  at: number;
}

/**
 * Token buckets that each process keeps in its own memory. They are for limits that only protect
 * the process from a flood, on requests that cost less than a shared count would.
 */
@Injectable()
export class LocalLimits {
  private readonly buckets = new LRUCache<string, Bucket>({ max: 50_000 });

  constructor(
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  /** Counts one use by `holder`. Throws `rate_limited` if they have reached the limit. */
  use(rule: Limit, holder: string): void {
    const resetAt = this.take(rule, holder);
    if (!resetAt) return;
    const limit = sizeOf(rule, this.settings);
    throw PlatformErrors.limitReached({ ...rule, limit, resetAt, now: this.clock.now() });
  }

  /** Like `use`, but returns whether the limit allowed it. */
  tryUse(rule: Limit, holder: string): boolean {
    return !this.take(rule, holder);
  }

  /** If the limit refuses the use, it gives the time at which it would not. */
  private take(rule: Limit, holder: string): Date | undefined {
    const limit = sizeOf(rule, this.settings);
    const windowMs = WINDOW_MS[rule.window];
    const at = this.clock.now().getTime();
    const key = `${rule.subject} ${holder}`;
    const before = this.buckets.get(key) ?? { level: 0, at };
    const level = Math.max(0, before.level - Math.max(0, at - before.at) * limit) + windowMs;
    const excess = level - limit * windowMs;
    if (excess > 0) return new Date(at + Math.ceil(excess / limit));
    this.buckets.set(key, { level, at });
    return undefined;
  }
}
