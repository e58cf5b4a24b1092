import type { Likes } from '../player-api.js';
import { randomId } from '../random-id.js';
import type { Pause } from './pause.js';
import { deviceOf } from './play-observer.js';
import type { PlayObserver } from './play-observer.js';
import { ServerError, type Server } from './server.js';

const TICK_MS = 1000;
const TICKS_BETWEEN_REPORTS = 15;
const GUEST_ID_KEY = 'miradock/guest-id';

export interface ActivityListener {
  started(likes: Likes): void;
  /** The server no longer lets this person play. */
  ended(reason: string): void;
  /** Each heartbeat's answer names the version that is live. */
  heardOfLive(versionId: string): void;
}

/** Tells the server that the play began, how long it has been on screen and unpaused, and what was observed. */
export class ActivityTracker {
  private hasStarted = false;
  private playedMs = 0;
  private takenSequence = 0;
  private lastTick = performance.now();
  private readonly timer: number;

  constructor(
    private readonly server: Server,
    private readonly pause: Pause,
    private readonly observer: PlayObserver,
    private readonly listener: ActivityListener,
  ) {
    let ticks = 0;
    this.timer = setInterval(() => {
      this.count(pause.isPaused);
      if (++ticks % TICKS_BETWEEN_REPORTS === 0 && !document.hidden) void this.report();
    }, TICK_MS);
    pause.listen((paused) => {
      this.count(!paused);
    });
    document.addEventListener('visibilitychange', () => void this.report());
    window.addEventListener('pagehide', () => void this.report());
  }

  /**
   * Sends the start or the play time. The answer also shows whether the player still has access.
   */
  async report(): Promise<void> {
    this.count(this.pause.isPaused);
    try {
      if (this.hasStarted) {
        await this.sendHeartbeat();
      } else {
        const likes = await this.server.call('start', { guestId: guestId(), device: deviceOf() });
        this.hasStarted = true;
        this.listener.started(likes);
      }
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      if (error.isRetryable) return;
      clearInterval(this.timer);
      this.listener.ended(error.messageForPeople);
    }
  }

  private async sendHeartbeat(): Promise<void> {
    const { observed } = this.observer;
    const { liveVersionId, tookObserved } = await this.server.call('time', {
      seconds: this.playedMs / 1000,
      ...(observed.sequence > this.takenSequence && { observed }),
    });
    if (tookObserved) this.takenSequence = Math.max(this.takenSequence, observed.sequence);
    if (liveVersionId) this.listener.heardOfLive(liveVersionId);
  }

  private count(wasPaused: boolean): void {
    const now = performance.now();
    // A long gap between ticks means that the device slept, so it is capped.
    if (!wasPaused) this.playedMs += Math.min(now - this.lastTick, 5 * TICK_MS);
    this.lastTick = now;
  }
}

function guestId(): string {
  const fresh = randomId();
  try {
    const id = localStorage.getItem(GUEST_ID_KEY) ?? fresh;
    localStorage.setItem(GUEST_ID_KEY, id);
    return id;
  } catch {
    return fresh;
  }
}
