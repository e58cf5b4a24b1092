import type { Mutex } from 'async-mutex';
import type { MatchSnapshot } from '../../../../browser/match-protocol.js';
import type { RoomEvent } from '../../../../browser/room-protocol.js';
import type { Conditions, TestPlayer, WorldCalls } from '../../../../browser/playtest-protocol.js';
import { LeaderboardErrors } from '../../../leaderboards/leaderboards.errors.js';
import type { Step } from '../../../matches/match-state.js';
import { lostAchievement, lostScore } from '../../../matches/matches.errors.js';
import type { PlayerPlan } from '../../playtest-task.js';
import { Input } from './input.js';
import type { DriverTask, Observations, Picture } from './messages.js';
import type { Tab } from './tab.js';
import { Timeline } from './timeline.js';
import { ScratchAchievements } from './world/scratch-achievements.js';
import type { BoardVisitor, ScratchBoards } from './world/scratch-boards.js';
import type { MatchVisitor, ScratchMatches } from './world/scratch-matches.js';
import type { RoomVisitor, ScratchRoom } from './world/scratch-room.js';

/** Time for the Game to show what has just happened. */
export const SETTLE_MS = 250;
/** The runtime copies a changed IndexedDB database into the save within this time. */
const DATABASE_COPY_MS = 600;
const MAX_SAVES_LENGTH = 32_000;
const MAX_CUT_OFF = 5;
const MAX_RULE_FAULTS = 10;

/** What the players of one playtest share. */
export interface World {
  task: DriverTask;
  room: ScratchRoom;
  matches: ScratchMatches;
  boards: ScratchBoards;
  turns: Mutex;
  show: (picture: Picture) => void;
}

/** One player of a playtest, and what they can do besides pressing keys. */
export class Tester implements RoomVisitor, MatchVisitor, BoardVisitor {
  readonly timeline: Timeline;
  readonly input: Input;
  private readonly achievements: ScratchAchievements;
  private loads = 0;
  private isOffline = false;
  /** The date at the playtest's start, if it is not the real one. */
  private date: number | undefined;

  constructor(
    readonly index: number,
    readonly player: TestPlayer,
    readonly plan: PlayerPlan,
    readonly tab: Tab,
    private readonly world: World,
  ) {
    const { task, turns, room, matches } = world;
    this.date = task.date;
    this.achievements = new ScratchAchievements(task.setup.achievements);
    this.timeline = new Timeline(tab, task, turns, async () => {
      room.freeAbandonedSeats();
      await matches.catchUp(this);
    });
    this.input = new Input(tab, this.timeline, plan.viewport, task.isFast);
  }

  get observations(): Observations {
    const places = [this.world.room, this.world.matches];
    const hasAsked = places.some(({ callers }) => callers.has(this));
    const hasMet = places.some(({ accompanied }) => accompanied.has(this));
    const room = hasMet ? 'accompanied' : hasAsked ? 'alone' : undefined;
    const { unlocked } = this.achievements;
    const achievements = unlocked.size > 0 ? [...unlocked] : undefined;
    return { ...this.tab.observer.observations, room, achievements };
  }

  deliver(event: RoomEvent): void {
    this.timeline.deliver({ type: 'room', event });
  }

  get currentDate(): number {
    return this.date === undefined ? Date.now() : Math.round(this.date + this.timeline.now);
  }

  showMatch(match: MatchSnapshot): void {
    if (!this.isOffline) this.timeline.deliver({ type: 'match', match });
  }

  hearRules({ logs = [], fault }: Pick<Step, 'logs' | 'fault'>): void {
    const { observer } = this.tab;
    const { ruleFaults } = observer.seen;
    for (const text of logs) observer.log('rules', text);
    const isNew = fault && !ruleFaults.some(({ message }) => message === fault.message);
    if (isNew && ruleFaults.length < MAX_RULE_FAULTS) ruleFaults.push(fault);
  }

  score(boardId: string, score: number): void {
    const { boards } = this.world;
    if (boards.find(boardId)) boards.record(this, boardId, score);
    else this.hearRules({ fault: lostScore(boardId) });
  }

  grant(key: string): void {
    if (!this.achievements.grant(key)) this.hearRules({ fault: lostAchievement(key) });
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
    this.isOffline = isOffline;
    if (isOffline) this.world.room.disconnect(this, 'offline');
    else this.world.room.reconnect(this);
    await this.world.matches.catchUp(this, !isOffline);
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
    const { room, matches, boards, task } = this.world;
    return {
      start: () => this.start(),
      submit: (boardId, score) => {
        if (task.rules?.boards.includes(boardId))
          throw LeaderboardErrors.verifiedBoard({ boardId });
        return boards.submit(this, boardId, score);
      },
      top: boards.top.bind(boards, this),
      aroundMe: boards.aroundMe.bind(boards, this),
      unlock: (key) => ({
        isNew: this.achievements.unlock(key),
        recorded: !this.player.isGuest && !this.isOffline,
      }),
      achievements: () => this.achievements.list(),
      enterRoom: room.enter.bind(room, this),
      send: room.send.bind(room, this),
      setState: room.setState.bind(room, this),
      leaveRoom: room.leave.bind(room, this, undefined),
      enterMatch: matches.enter.bind(matches, this),
      openMatch: matches.open.bind(matches, this),
      move: matches.move.bind(matches, this),
      resign: matches.resign.bind(matches, this),
      ownMatches: matches.mine.bind(matches, this),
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
      date: this.date === undefined ? undefined : this.currentDate,
      seed: seed === undefined ? undefined : seed + offset,
    };
  }
}
