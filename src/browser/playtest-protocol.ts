import type { MatchSnapshot, MatchSummary, MatchWish, MoveRequest } from './match-protocol.js';
import type { Board, ListedAchievement, Offer, Standings, Submission } from './player-api.js';
import type { RoomEvent, RoomRefusal, RoomSnapshot, StatePatch } from './room-protocol.js';
import type { SaveEntries } from './saves/save-area.js';

// A playtest has three parts. The driver is a Node process, and holds what the players share. Each
// player has a page, which stands in for the play page. The probe runs inside the Game's frame.

/** What a playtest knows about the Game and the server. It needs nothing else to answer SDK calls. */
export interface PlaytestSetup {
  /** Null when the HTML does not belong to a Game yet. Any board id is then accepted. */
  boards: Board[] | null;
  /** Missing when the HTML does not belong to a Game yet. Any key is then accepted. */
  achievements?: {
    key: string;
    name: string;
    description?: string;
    secret?: boolean;
    rulesOnly?: boolean;
  }[];
  offers: Offer[];
  minPlayers: number;
  maxPlayers: number;
  saveLimitBytes: number;
  /** Missing in a task from a process of release 0.1. */
  roomLimits?: RoomLimits;
  /** Missing in a task from a process of release 0.1. */
  scoresPerMinute?: number;
  /** What `MiraDock.getParams()` gives. */
  params?: Record<string, string>;
}

export interface RoomLimits {
  messageBytes: number;
  messagesPerSecond: number;
  stateBytes: number;
  stateChangesPerSecond: number;
  awaySeconds: number;
}

export interface TestPlayer {
  id: string;
  displayName: string;
  isGuest: boolean;
}

/** What a player's page fetches. */
export interface PlaytestPageData extends PlaytestSetup {
  gameUrl: string;
  player: TestPlayer;
  saves: SaveEntries;
  /** SKUs, once for each that the player holds. */
  entitlements: string[];
}

/** What the probe sets for one load of the Game. What is left out stays as the browser has it. */
export interface Conditions {
  isFast: boolean;
  /** In milliseconds since 1970. */
  date?: number;
  seed?: number;
}

/** What a page asks the driver, as the play page asks the server. */
export interface WorldCalls {
  /** The Game is about to load, or to load again. */
  start(): Conditions;
  submit(boardId: string, score: number): Submission;
  top(boardId: string, limit: number): Standings;
  aroundMe(boardId: string, range: number): Standings;
  unlock(key: string): { isNew: boolean; recorded: boolean };
  achievements(): ListedAchievement[];
  enterRoom(how: 'create' | 'join' | 'quickMatch', code?: string): RoomSnapshot;
  send(json: string, to?: string): void;
  setState(patch: StatePatch): void;
  leaveRoom(): void;
  enterMatch(wish: MatchWish): Promise<MatchSnapshot>;
  openMatch(matchId: string): Promise<MatchSnapshot>;
  move(move: MoveRequest): Promise<MatchSnapshot>;
  resign(matchId: string): Promise<MatchSnapshot>;
  ownMatches(): MatchSummary[];
}

export interface WorldRefusal {
  code: RoomRefusal['code'] | 'not_found' | 'room_full' | 'move_refused' | 'rules_failed';
  message: string;
}

export type WorldReply = { value: unknown } | { refusal: WorldRefusal };

export type WorldEvent =
  { type: 'room'; event: RoomEvent } | { type: 'match'; match: MatchSnapshot };

/** One SDK call. Its arguments and its result are JSON, cut short. */
export interface SdkCallLog {
  method: string;
  args: string;
  result?: string;
  error?: string;
}

export type PageMessage =
  | { type: 'ask'; id: number; method: keyof WorldCalls; args: unknown[] }
  | { type: 'call'; call: SdkCallLog }
  | { type: 'loaded' };

/** What the driver calls on a page, as `playtestPage`. */
export interface PlaytestPage {
  reply(id: number, reply: WorldReply): void;
  deliver(events: WorldEvent[]): void;
  setOffline(isOffline: boolean): void;
  reload(): void;
  saves(): SaveEntries;
}

/** The call with which the probe waits for the page to answer all earlier ones. */
export type SyncMethod = 'playtest.sync';

/** Code that the probe runs for a step. */
export interface Job {
  id: number;
  source: string;
  /** Run it on each frame until its value is truthy. */
  isRepeated: boolean;
}

export interface JobResult {
  json: string;
  isTruthy: boolean;
  error?: { message: string; stack: string };
  /** The parts of a comparison, each with its value. */
  operands: [label: string, json: string][];
}

export interface Progress {
  /** On the Game's clock. */
  elapsedMs: number;
  /** The Game has begun to reload itself. */
  isLeaving: boolean;
  /** From the job's latest run. */
  result?: JobResult;
}

export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Something that reaches past one side of the viewport. */
export interface Cut {
  what: string;
  side: string;
  pixels: number;
}

export interface Layout {
  /** Where the largest canvas is. */
  canvas: Area | null;
  /** The text and controls that the viewport cuts off. */
  cutOff: string[];
}

/** What the driver, and the code that it sends, call in the Game's frame, as `__playtest`. */
export interface Probe {
  /** Lets `ms` of the Game's time pass, or less if the job ends or `maxRealMs` are up. */
  run(ms: number, maxRealMs: number, job: Job | null): Promise<Progress>;
  /** Waits for the browser's own frames, with which it delivers touches and mouse moves. */
  flushInput(): Promise<void>;
  layout(): Layout;
  /** What is partly in view and partly cut off, and a page that scrolls sideways. */
  cuts(): Cut[];
  /** The middle of the element with this text. It throws if a player could not tap there. */
  find(text: string): Pick<Area, 'x' | 'y'>;
  operand<Value>(label: string, value: Value): Value;
}

export type ProbeMessage =
  | { type: 'started' }
  | { type: 'painted'; at: number }
  /** Sent at once, since the page may be gone before `run` can answer. */
  | { type: 'leaving'; progress: Progress }
  | { type: 'long-frame'; ms: number }
  | { type: 'refused'; feature: string; stack: string };
