import type {
  Acted,
  Action,
  Declarations,
  Fault,
  Grants,
  LeaveReason,
  Outcome,
  Program,
  Run,
  Scores,
  Terms,
} from './rules-protocol.js';

// How a match goes from one position to the next. Real matches, playtests, bots and replays share it.

const MAX_ARGUMENT_BYTES = 256 * 1024;

export interface MatchResult {
  winners: number[];
  scores: Scores;
  achievements?: Grants;
  /** Why it ended, if the rules' `result` did not end it. */
  reason?: LeaveReason | 'cancelled' | 'failed';
}

export interface Position extends Omit<Acted, 'result'> {
  result: MatchResult | null;
  /** The players who have resigned or run out of time. */
  left: number[];
  /** How many actions have led here. */
  steps: number;
  /** The size of their arguments, which are all stored. */
  argumentBytes: number;
}

export interface Table {
  run: Run;
  rules: Program & Pick<Declarations, 'hasLeave'>;
  terms: Terms;
  maxMoves: number;
}

export const NOT_BEGUN: Position = {
  state: 'null',
  views: [],
  turn: [],
  result: null,
  left: [],
  steps: 0,
  argumentBytes: 0,
};

export const STUCK = 'Nobody can move, as turn names no player, and result gives null.';

export const numbersUpTo = (count: number) =>
  Array.from({ length: count }, (_none, index) => index + 1);

/** The keys of the achievements that a result gives to one player. */
export const grantedTo = (result: MatchResult | null, player: number): string[] =>
  Object.entries(result?.achievements ?? {}).flatMap(([key, players]) =>
    players.includes(player) ? key : [],
  );

export const ended = (position: Position, result: MatchResult): Position => ({
  ...position,
  turn: [],
  result,
  steps: position.steps + 1,
});

/** Those who stay win. That scores nothing, since only `result` may score. */
function forfeited(position: Position, { players }: Terms, reason: LeaveReason): Position {
  const winners = numbersUpTo(players).filter((player) => !position.left.includes(player));
  return ended(position, { winners, scores: {}, reason });
}

async function act(
  { run, rules, terms }: Table,
  { state, steps, left, argumentBytes }: Position,
  action: Action,
  now: number,
): Promise<Outcome<Position>> {
  const program = { key: rules.key, source: rules.source };
  const outcome = await run(program, { kind: 'act', action, state, terms, step: steps, now });
  if (!('value' in outcome)) return outcome;
  const turn = outcome.value.turn.filter((player) => !left.includes(player));
  return { ...outcome, value: { ...outcome.value, turn, left, steps: steps + 1, argumentBytes } };
}

const isStuck = ({ turn, result }: Position) => turn.length === 0 && !result;

/** Begins a match, or makes a move. The caller has checked whose turn it is. */
export async function advance(
  table: Table,
  position: Position,
  action: Exclude<Action, { kind: 'leave' }>,
  now: number,
): Promise<Outcome<Position>> {
  if (position.steps > table.maxMoves)
    return {
      fault: { message: `A match can have ${table.maxMoves} moves. Have result end it sooner.` },
    };
  const added = action.kind === 'move' ? Buffer.byteLength(action.argument ?? '') : 0;
  const argumentBytes = position.argumentBytes + added;
  if (argumentBytes > MAX_ARGUMENT_BYTES)
    return {
      fault: {
        message: `A match's arguments can take ${MAX_ARGUMENT_BYTES} bytes together. Send less.`,
      },
    };
  const outcome = await act(table, { ...position, argumentBytes }, action, now);
  if (!('value' in outcome) || !isStuck(outcome.value)) return outcome;
  const message =
    position.left.length > 0 ? `${STUCK} Have turn pass over players who have left.` : STUCK;
  return { logs: outcome.logs, fault: { message } };
}

/** Takes players out. It cannot fail: if the rules do not carry the match on, it ends. */
export async function leave(
  table: Table,
  before: Position,
  action: Extract<Action, { kind: 'leave' }>,
  now: number,
): Promise<{ value: Position; fault?: Fault; logs?: string[] }> {
  const { terms, rules } = table;
  const position = { ...before, left: [...before.left, ...action.players] };
  const outcome = rules.hasLeave ? await act(table, position, action, now) : undefined;
  if (!outcome || !('value' in outcome)) {
    const fault = outcome && 'fault' in outcome ? outcome.fault : undefined;
    return { value: forfeited(position, terms, action.reason), fault, logs: outcome?.logs };
  }
  const { value, logs } = outcome;
  if (!isStuck(value) && terms.players - value.left.length > 1) return outcome;
  return { value: forfeited({ ...value, steps: before.steps }, terms, action.reason), logs };
}
