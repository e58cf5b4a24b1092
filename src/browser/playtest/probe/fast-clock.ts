import { Number, realNow, reportError } from '../natives.js';
import { AnimationDriver } from './animations.js';
import { skipHiddenDrawing } from './overdraw.js';
import type { PageSync } from './page-sync.js';
import { PendingWork } from './pending-work.js';
import { FRAME_MS } from './real-clock.js';
import type { GameClock } from './real-clock.js';
import { TaskBreaks } from './task-breaks.js';

/** A browser's shortest interval. With none, time would never get past one of 0. */
const MIN_INTERVAL_MS = 4;
/** A Game that reads the time more often than this in one task is waiting for it to pass. */
const FREE_READS = 1000;
const MS_PER_READ = 0.01;

interface Timer {
  due: number;
  intervalMs?: number;
  run: () => void;
}

const { eval: evaluate } = window;

/**
 * Replaces the frame's timers, frames and clocks. Time stands still until `nextFrame` is called, and
 * also while the Game waits for the SDK or a file, so a run does not depend on the machine's speed.
 */
export class FastClock implements GameClock {
  now = 0;
  frame = 0;
  private lastId = 0;
  private reads = 0;
  private readonly timers = new Map<unknown, Timer>();
  private readonly frameCallbacks = new Map<unknown, FrameRequestCallback>();
  private readonly pending = new PendingWork();
  private readonly animations = new AnimationDriver();
  private readonly tasks = new TaskBreaks();

  constructor(
    private readonly page: PageSync,
    private readonly onTask: (realMs: number) => void,
  ) {
    this.replaceTimers();
    this.replaceClocks();
    skipHiddenDrawing();
  }

  async nextFrame(): Promise<void> {
    const start = this.now;
    this.frame = Math.max(this.frame + 1, Math.ceil(this.now / FRAME_MS - 1e-6));
    const end = this.frame * FRAME_MS;
    for (let timer; (timer = this.takeTimerDueBy(end));) await this.runTask(timer.run);
    const time = (this.now = Math.max(this.now, end));
    await this.animations.advance(time - start);
    for (const [id, callback] of [...this.frameCallbacks])
      if (this.frameCallbacks.delete(id)) await this.runTask(callback.bind(undefined, time));
  }

  async settle(): Promise<void> {
    for (;;) {
      await this.tasks.letOthersRun();
      this.reads = 0;
      if (this.page.hasOpenCalls) await this.page.sync();
      else if (this.pending.isBusy) await this.pending.done().then(this.tasks.next);
      else return;
    }
  }

  private runTask(task: () => void): Promise<void> {
    const start = realNow();
    try {
      task();
    } catch (error) {
      reportError(error);
    }
    this.onTask(realNow() - start);
    return this.settle();
  }

  private takeTimerDueBy(time: number): Timer | undefined {
    let first: [unknown, Timer] | undefined;
    for (const entry of this.timers)
      if (entry[1].due <= time + 1e-6 && (!first || entry[1].due < first[1].due)) first = entry;
    if (!first) return undefined;
    const [id, timer] = first;
    this.now = Math.max(this.now, timer.due);
    if (timer.intervalMs) timer.due = this.now + timer.intervalMs;
    else this.timers.delete(id);
    return timer;
  }

  private addTimer(isInterval: boolean, handler: TimerHandler, ms?: number, ...args: unknown[]) {
    const delay = Math.max(Number(ms) | 0, isInterval ? MIN_INTERVAL_MS : 1);
    const run = () => {
      if (typeof handler === 'function') Reflect.apply(handler, window, args);
      else evaluate(handler);
    };
    this.timers.set(++this.lastId, {
      due: this.now + delay,
      intervalMs: isInterval ? delay : undefined,
      run,
    });
    return this.lastId;
  }

  private replaceTimers(): void {
    const clear = (id: unknown) => void this.timers.delete(id);
    Object.assign(window, {
      setTimeout: this.addTimer.bind(this, false),
      setInterval: this.addTimer.bind(this, true),
      clearTimeout: clear,
      clearInterval: clear,
      requestIdleCallback: (callback: IdleRequestCallback) => {
        const end = this.now + FRAME_MS;
        const timeRemaining = () => Math.max(0, end - this.read());
        return this.addTimer(false, callback, 1, { didTimeout: false, timeRemaining });
      },
      cancelIdleCallback: clear,
      requestAnimationFrame: (callback: FrameRequestCallback) => {
        this.frameCallbacks.set(++this.lastId, callback);
        return this.lastId;
      },
      cancelAnimationFrame: (id: unknown) => void this.frameCallbacks.delete(id),
    });
  }

  private replaceClocks(): void {
    const read = this.read.bind(this);
    performance.now = read;
    Object.defineProperty(Event.prototype, 'timeStamp', { get: read });
    Object.defineProperty(document.timeline, 'currentTime', { get: read });
    // Rhythm games keep their time by the sound.
    Object.defineProperty(AudioContext.prototype, 'currentTime', { get: () => read() / 1000 });
  }

  private read(): number {
    if (++this.reads > FREE_READS) this.now += MS_PER_READ;
    return this.now;
  }
}
