import { realDelay, realNow } from '../natives.js';

/** The Game's time, as the probe sees it. */
export interface GameClock {
  /** Milliseconds since the Game began to load. */
  readonly now: number;
  readonly frame: number;
  nextFrame(): Promise<void>;
  /** Lets what the Game has started go on, as far as it can while no time passes. */
  settle(): Promise<unknown>;
}

export const FRAME_MS = 1000 / 60;

export class RealClock implements GameClock {
  frame = 0;

  get now(): number {
    return realNow();
  }

  async nextFrame(): Promise<void> {
    await realDelay(FRAME_MS);
    this.frame++;
  }

  settle(): Promise<unknown> {
    return realDelay(0);
  }
}
