import { Number, realFrame } from '../natives.js';
import { FRAME_MS } from './real-clock.js';

/** Moves CSS transitions and animations by the fast clock, since Games wait for them to end. */
export class AnimationDriver {
  /** Each is held at a rate of 0, so its own rate is kept here. */
  private readonly rates = new WeakMap<Animation, number>();

  async advance(ms: number): Promise<void> {
    let hasEnded = false;
    for (const animation of document.getAnimations()) {
      if (animation.playState !== 'running' || animation.timeline !== document.timeline) continue;
      const isNew = animation.playbackRate !== 0;
      if (isNew) this.rates.set(animation, animation.playbackRate);
      const rate = this.rates.get(animation) ?? 0;
      const end = Number(animation.effect?.getComputedTiming().endTime);
      // The real time that has passed since it began must not count.
      const from = isNew && rate > 0 ? 0 : Number(animation.currentTime);
      const time = from + (isNew ? FRAME_MS : ms) * rate;
      if (rate > 0 ? time >= end : rate < 0 && time <= 0) {
        animation.playbackRate = rate;
        animation.finish();
        hasEnded = true;
      } else {
        animation.playbackRate = 0;
        animation.currentTime = time;
      }
    }
    // The browser sends `transitionend` and the like with its next frame.
    if (hasEnded) await realFrame();
  }
}
