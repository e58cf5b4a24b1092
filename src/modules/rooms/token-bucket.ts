import type { RoomRefusal } from '../../browser/room-protocol.js';
import { SECOND } from '../../platform/clock.js';
import type { Clock } from '../../platform/clock.js';

export const tooFast = (what: string, limit: number): RoomRefusal => ({
  code: 'rate_limited',
  message: `A player can send ${limit} ${what} a second, so this one was dropped. Send fewer.`,
});

/** A token bucket. It is in memory, as a seat is on one process at a time. */
export class TokenBucket {
  private left = Infinity;
  private filledAt = 0;

  constructor(
    private readonly perSecond: number,
    private readonly clock: Pick<Clock, 'now'>,
    private readonly burstSeconds = 2,
  ) {}

  take(): boolean {
    const now = this.clock.now().getTime();
    const earned = (Math.max(0, now - this.filledAt) * this.perSecond) / SECOND;
    this.left = Math.min(this.burstSeconds * this.perSecond, this.left + earned);
    this.filledAt = now;
    if (this.left < 1) return false;
    this.left--;
    return true;
  }
}
