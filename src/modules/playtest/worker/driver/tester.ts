import type { Mutex } from 'async-mutex';
import type { RoomEvent } from '../../../../browser/room-protocol.js';
import type { Conditions, TestPlayer, WorldCalls } from '../../../../browser/playtest-protocol.js';
import type { PlayerPlan } from '../../playtest-task.js';
import { Input } from './input.js';
import type { DriverTask, Observations, Picture } from './messages.js';
import type { Tab } from './tab.js';
import { Timeline } from './timeline.js';
import type { ScratchBoards } from './world/scratch-boards.js';
import type { RoomVisitor, ScratchRoom } from './world/scratch-room.js';

/** Time for the Game to show what has just happened. */
export const SETTLE_MS = 250;
/** The runtime copies a changed IndexedDB database into the save within this time. */
const DATABASE_COPY_MS = 600;
const MAX_SAVES_LENGTH = 32_000;
const MAX_CUT_OFF = 5;

/** What the players of one playtest share. */
export interface World {
  task: DriverTask;
  room: ScratchRoom;
  boards: ScratchBoards;
  turns: Mutex;
  show: (picture: Picture) => void;
}

/** One player of a playtest, and what they can do besides pressing keys. */
export class Tester implements RoomVisitor {
  readonly timeline: Timeline;
  readonly input: Input;
  private loads = 0;
  /** The date at the playtest's start, if it is not the real one. */
  private date: number | undefined;

  constructor(
    readonly index: number,
    readonly player: TestPlayer,
    readonly plan: PlayerPlan,
    readonly tab: Tab,
    private readonly world: World,
  ) {
    const { task, turns, room } = world;
    this.date = task.date;
    this.timeline = new Timeline(tab, task, turns, room.freeAbandonedSeats.bind(room));
    this.input = new Input(tab, this.timeline, plan.viewport, task.isFast);
  }

  get observations(): Observations {
    const { callers, accompanied } = this.world.room;
    const room = accompanied.has(this) ? 'accompanied' : callers.has(this) ? 'alone' : undefined;
    return { ...this.tab.observer.observations, room };
  }

  deliver(event: RoomEvent): void {
    this.timeline.deliver(event);
  }

  /** Resolves once the SDK calls that the Game made as it loaded have been answered. */
  async load(): Promise<void> {
    await this.tab.load(this.worldCalls());
    if (this.world.task.others?.length) await this.tab.run(0, 0, null);
  }

  /** Engines load their assets after the page's load event, and take no input until then. */
  async untilReady(): Promise<void> {
    const { hasFiles, maxFilesMs, isFast, deadline } = this.world.task;
    const { requests, cdp } = this.tab;
    const end = performance.now() + Math.min(maxFilesMs, deadline - Date.now());
    let known;
    do {
      if (hasFiles)
        await requests.untilQuiet(end, () => cdp.send('Runtime.evaluate', { expression: '0' }));
      known = requests.count;
      await this.timeline.pass(SETTLE_MS);
      // On the fast clock, a loader gets on only while time passes.
    } while (isFast && known !== requests.count && performance.now() < end);
  }

  async reload(date: number | undefined): Promise<void> {
    await this.untilSaved();
    if (date !== undefined) this.date = date - this.timeline.now;
    await this.tab.reload();
    await this.untilReady();
  }

  async setOffline(isOffline: boolean): Promise<void> {
    await this.tab.run(0, 0, null);
    await this.tab.callPage('setOffline', isOffline);
    if (isOffline) this.world.room.disconnect(this, 'offline');
    else this.world.room.reconnect(this);
  }

  async screenshot(label: string | null): Promise<void> {
    const { seen } = this.tab.observer;
    const layout = await this.tab.layout();
    seen.cutOff = [...new Set([...seen.cutOff, ...(layout?.cutOff ?? [])])].slice(0, MAX_CUT_OFF);
    const jpeg = await this.tab.capture();
    this.world.show({ player: this.index, label, jpeg, canvas: layout?.canvas });
  }

  async untilSaved(): Promise<void> {
    await this.tab.run(0, 0, null);
    const saves = (await this.tab.callPage('saves')) ?? [];
    if (saves.some(([key]) => key.startsWith('\0'))) await this.timeline.pass(DATABASE_COPY_MS);
  }

  /** A value is given whole or not at all, since part of one could not go into another playtest. */
  async readSaves(): Promise<void> {
    const { seen } = this.tab.observer;
    const saves = (await this.tab.callPage('saves')) ?? [];
    let room = MAX_SAVES_LENGTH;
    const kept = saves.filter((entry) => {
      const { length } = JSON.stringify(entry);
      const fits = length <= room;
      if (fits) room -= length;
      return fits;
    });
    if (kept.length > 0) seen.saves = Object.fromEntries(kept);
    seen.dropped.saves = saves.length - kept.length;
  }

  private worldCalls(): WorldCalls {
    const { room, boards } = this.world;
    return {
      start: () => this.start(),
      submit: boards.submit.bind(boards, this.player),
      standings: boards.standings.bind(boards, this.player),
      enterRoom: room.enter.bind(room, this),
      send: room.send.bind(room, this),
      setState: room.setState.bind(room, this),
      leaveRoom: room.leave.bind(room, this, undefined),
    };
  }

  private start(): Conditions {
    const { isFast = false, seed } = this.world.task;
    this.world.room.disconnect(this, 'reload');
    this.timeline.dropHeld();
    // Each player and each load draws other numbers, as they would on the site.
    const offset = 1_000_003 * this.index + 7919 * this.loads++;
    return {
      isFast,
      date: this.date === undefined ? undefined : Math.round(this.date + this.timeline.now),
      seed: seed === undefined ? undefined : seed + offset,
    };
  }
}
