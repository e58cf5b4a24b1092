import { setTimeout as sleep } from 'node:timers/promises';
import type { Mutex } from 'async-mutex';
import type { Job, JobResult, WorldEvent } from '../../../../browser/playtest-protocol.js';
import type { DriverTask } from './messages.js';
import type { Tab } from './tab.js';

/** With several players, this is also the longest that a room's message takes. */
const SHARED_TURN_MS = 100;
/** Shorter than the burst that a room's rate limits allow, since they see time pass turn by turn. */
const LONE_TURN_MS = 1000;
/**
 * On the fast clock, a step would give up long before a worker could answer. So this much of the end
 * of its time passes in short slices, which keep real time while there may be such work.
 */
const LAST_CHANCE_MS = 2000;
const SLICE_MS = 100;
const EPSILON_MS = 0.01;

export class OutOfTime extends Error {}

/**
 * The passing of one player's time. On the fast clock the players take short turns in a fixed order,
 * and hear from the room only in their own. So each run is the same.
 */
export class Timeline {
  private readonly startedAt = performance.now();
  private readonly turnMs: number;
  private fastMs = 0;
  private turnEnd = 0;
  private endTurn: (() => void) | undefined;
  private readonly held: WorldEvent[] = [];

  constructor(
    private readonly tab: Tab,
    private readonly task: DriverTask,
    private readonly turns: Mutex,
    private readonly onTimePassed: () => Promise<void>,
  ) {
    this.turnMs = task.others?.length ? SHARED_TURN_MS : LONE_TURN_MS;
  }

  /** Milliseconds of the Game's time since the playtest began. */
  get now(): number {
    return this.task.isFast ? this.fastMs : performance.now() - this.startedAt;
  }

  /** Runs `work` in this player's turns. */
  async inTurns(work: () => Promise<void>): Promise<void> {
    if (this.task.isFast) await this.takeTurn();
    try {
      await work();
    } finally {
      this.giveUpTurn();
    }
  }

  deliver(event: WorldEvent): void {
    if (this.task.isFast && !this.endTurn) this.held.push(event);
    else void this.tab.callPage('deliver', [event]);
  }

  /** The room's messages on their way to a Game are lost when it reloads. */
  dropHeld(): void {
    this.held.length = 0;
  }

  async pass(ms: number): Promise<void> {
    if (this.task.isFast) {
      await this.run(ms, null);
      return;
    }
    await sleep(Math.min(ms, this.realMsLeft()));
    await this.onTimePassed();
    this.realMsLeft();
  }

  /** Lets up to `ms` pass, until the job is done. Undefined if its code never came to an end. */
  async run(ms: number, job: Job | null): Promise<JobResult | undefined> {
    const end = this.now + ms;
    const lastChanceAt = job && this.task.isFast ? end - LAST_CHANCE_MS : Infinity;
    let result: JobResult | undefined;
    do {
      const sliceEnd = Math.max(lastChanceAt, this.now + SLICE_MS);
      const untilMs = this.task.isFast ? Math.min(end, this.turnEnd, sliceEnd) : end;
      const progress = await this.tab.run(untilMs - this.now, this.realMsLeft(), job);
      this.fastMs += progress?.elapsedMs ?? untilMs - this.now;
      await this.onTimePassed();
      const hasLeft = !progress || progress.isLeaving;
      if (hasLeft) await this.tab.untilBack();
      result = progress?.result ?? result;
      if (job?.isRepeated ? result?.isTruthy : result) break;
      // The code may have begun, and must not run a second time in the Game's next page.
      if (job && !job.isRepeated && hasLeft) break;
      if (this.now >= lastChanceAt && this.tab.hasRealTimeWork) await sleep(SLICE_MS);
      if (this.task.isFast && this.now >= this.turnEnd - EPSILON_MS) await this.takeTurn();
    } while (this.now < end - EPSILON_MS);
    return result;
  }

  private realMsLeft(): number {
    const left = this.task.deadline - Date.now();
    if (left <= 0) throw new OutOfTime();
    return left;
  }

  private async takeTurn(): Promise<void> {
    this.giveUpTurn();
    this.endTurn = await this.turns.acquire();
    this.turnEnd = (Math.floor((this.now + EPSILON_MS) / this.turnMs) + 1) * this.turnMs;
    if (this.held.length > 0) void this.tab.callPage('deliver', this.held.splice(0));
  }

  private giveUpTurn(): void {
    this.endTurn?.();
    this.endTurn = undefined;
  }
}
