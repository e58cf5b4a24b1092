// What the server asks of a Game's rules. State, views and arguments travel as JSON text.

/** The text of a Game's rules, or of a bot. */
export interface Program {
  /** Names the text and whose it is. Programs with different keys share no memory. */
  key: string;
  source: string;
}

/** What stays the same through a match. */
export interface Terms {
  players: number;
  options: string;
  /** It scores nothing. */
  isPractice?: boolean;
  /** Strangers can join it by a quick match. */
  isPublic?: boolean;
  /** The UTC day on which it was created. */
  day: string;
  seed: string;
  dailySeed: string;
}

export type LeaveReason = 'resigned' | 'timeout';

export type Action =
  | { kind: 'setup' }
  | { kind: 'move'; player: number; name: string; argument?: string }
  | { kind: 'leave'; players: number[]; reason: LeaveReason };

/** `step` counts the match's actions, and gives each its own chance. */
export interface Moment {
  terms: Terms;
  step: number;
  now: number;
}

export type Request =
  | { kind: 'load' | 'describe' }
  | ({ kind: 'act'; action: Action; state: string } & Moment)
  | ({ kind: 'choose'; player: number; view: string } & Moment);

/** What the rules say of themselves. */
export interface Declarations {
  boards: string[];
  daily: boolean;
  turnSeconds: number | null;
  hasLeave: boolean;
}

export type Scores = Record<string, Record<string, number>>;

/** By an achievement's key, the players who get it. */
export type Grants = Record<string, number[]>;

export interface Acted {
  state: string;
  views: string[];
  turn: number[];
  result: { winners: number[]; scores: Scores; achievements?: Grants } | null;
}

export interface Answers {
  load: null;
  describe: Declarations;
  act: Acted;
  choose: { name: string; argument?: string } | null;
}

/** A mistake in the rules, or a broken limit. Its text may hold secrets, so it is for the Creator alone. */
export interface Fault {
  message: string;
  line?: number;
}

/** A `refusal` is the message of an error that the rules threw on purpose. */
export type Outcome<Value> = { logs?: string[] } & (
  { value: Value } | { refusal: string; line?: number } | { fault: Fault }
);

export type Run = <Asked extends Request>(
  program: Program,
  request: Asked,
) => Promise<Outcome<Answers[Asked['kind']]>>;

export interface RuleLimits {
  milliseconds: number;
  memoryMib: number;
  stateBytes: number;
  moves: number;
}
