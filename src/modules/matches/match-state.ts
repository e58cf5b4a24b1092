import type {
  MatchSnapshot,
  MatchSummary,
  MatchWish,
  MoveRequest,
} from '../../browser/match-protocol.js';
import { SECOND } from '../../platform/clock.js';
import { isStorable } from '../../platform/text.js';
import { advance, ended, grantedTo, leave, numbersUpTo } from '../rules/referee.js';
import type { MatchResult, Position, Table } from '../rules/referee.js';
import type { Action, Declarations, Fault, Terms } from '../rules/rules-protocol.js';
import { MatchErrors } from './matches.errors.js';

// What a match allows, apart from where it is kept. Real matches and playtests share it.

const MAX_SEATS = 8;
const MAX_JSON_BYTES = 2048;

export interface SeatedPlayer {
  number: number;
  displayName: string;
  isGuest: boolean;
}

export interface MatchState {
  id: string;
  code: string;
  versionId: string;
  revision: number;
  terms: Terms;
  position: Position;
  /** By player: how many moves they have made, and the key of the last. */
  lastMoves: Partial<Record<number, { count: number; key: string }>>;
  deadline: Date | null;
  seats: SeatedPlayer[];
}

export type MatchTable = Table & { rules: Declarations };

/** `next` is missing if the rules refused the move, or failed it. */
export interface Step {
  next?: Pick<MatchState, 'position' | 'deadline'>;
  refusal?: string;
  fault?: Fault;
  logs?: string[];
}

export const statusOf = ({ result, steps }: Pick<Position, 'result' | 'steps'>) =>
  result ? 'over' : steps === 0 ? 'waiting' : 'playing';

/** The numbers that nobody holds. Once a match has begun, those are of deleted accounts. */
export const emptySeats = ({ terms, seats }: Pick<MatchState, 'terms' | 'seats'>) =>
  numbersUpTo(terms.players).filter((number) => !seats.some((seat) => seat.number === number));

function assertJson(what: string, json: string | undefined): void {
  try {
    if (json === undefined) return;
    // PostgreSQL would store half a surrogate pair, and then fail each query that looks into the JSON.
    if (isStorable(json) && Buffer.byteLength(json) <= MAX_JSON_BYTES) return void JSON.parse(json);
  } catch {
    // The refusal below says what is wanted.
  }
  throw MatchErrors.tooLarge({ what, limit: MAX_JSON_BYTES });
}

/** How many play, and with which options. */
export function termsWished(
  { how, players, options = '{}', practice }: Partial<MatchWish>,
  { daily }: Pick<Declarations, 'daily'>,
  game: Record<'minPlayers' | 'maxPlayers', number>,
): Pick<Terms, 'players' | 'options' | 'isPractice' | 'isPublic'> {
  assertJson('options', options);
  const [min, max] = daily ? [1, 1] : [game.minPlayers, Math.min(game.maxPlayers, MAX_SEATS)];
  const count = players ?? Math.max(min, Math.min(2, max));
  if (count < min || count > max) throw MatchErrors.playerCount({ min, max });
  return {
    players: count,
    options,
    isPractice: !!practice,
    isPublic: how === 'quickMatch' && count > 1,
  };
}

/** What has to happen to a match with no player asking for it. */
export function dueAction(match: MatchState, now: number): Action | undefined {
  const { position, deadline } = match;
  const status = statusOf(position);
  const empty = emptySeats(match).filter((number) => !position.left.includes(number));
  if (status === 'waiting') return empty.length === 0 ? { kind: 'setup' } : undefined;
  if (status === 'over') return undefined;
  if (empty.length > 0) return { kind: 'leave', players: empty, reason: 'resigned' };
  const isLate = deadline !== null && deadline.getTime() <= now;
  return isLate ? { kind: 'leave', players: position.turn, reason: 'timeout' } : undefined;
}

export const isOutOf = ({ position }: MatchState, player: number) =>
  position.result !== null || position.left.includes(player);

/** Throws unless the player may move now. Gives nothing if this very move has been made. */
export function actionOf(match: MatchState, player: number, move: MoveRequest): Action | undefined {
  const { count = 0, key } = match.lastMoves[player] ?? {};
  if (key === move.key) return undefined;
  assertJson("A move's argument", move.argument);
  if (isOutOf(match, player)) throw MatchErrors.matchOver();
  if (match.position.steps === 0) throw MatchErrors.notBegun();
  if (!match.position.turn.includes(player)) throw MatchErrors.notYourTurn();
  if (move.after !== count) throw MatchErrors.alreadyMoved();
  return { kind: 'move', player, name: move.name, argument: move.argument };
}

export const withMove = (
  { lastMoves }: MatchState,
  player: number,
  { after, key }: MoveRequest,
) => ({
  lastMoves: { ...lastMoves, [player]: { count: after + 1, key } },
});

/** Only a move can fail. A match that cannot begin ends. */
export async function takeStep(
  table: MatchTable,
  position: Position,
  action: Action,
  now: number,
): Promise<Step> {
  const { turnSeconds } = table.rules;
  const at = (next: Position) => ({
    position: next,
    deadline: turnSeconds && !next.result ? new Date(now + turnSeconds * SECOND) : null,
  });
  const outcome = await (action.kind === 'leave'
    ? leave(table, position, action, now)
    : advance(table, position, action, now));
  if ('value' in outcome) return { ...outcome, next: at(outcome.value) };
  if (action.kind === 'move') return outcome;
  return { ...outcome, next: at(ended(position, { winners: [], scores: {}, reason: 'failed' })) };
}

export const cancelled = <Match extends MatchState>(match: Match): Match => ({
  ...match,
  revision: match.revision + 1,
  position: ended(match.position, { winners: [], scores: {}, reason: 'cancelled' }),
});

export type Standing = Pick<MatchState, 'id' | 'code' | 'terms' | 'deadline' | 'seats'> & {
  position: Omit<Position, 'state' | 'views'>;
};

/** Another player's achievements may be secret. */
function resultFor(result: MatchResult, me: number): MatchSummary['result'] {
  const { achievements, ...shared } = result;
  return { ...shared, ...(achievements && { achievements: grantedTo(result, me) }) };
}

export function summaryOf(match: Standing, me: number): MatchSummary {
  const { id, code, terms, position, deadline, seats } = match;
  const { turn, result, left } = position;
  const status = statusOf(position);
  const players = numbersUpTo(terms.players).flatMap((number) => {
    const seat = seats.find((one) => one.number === number);
    if (!seat && status === 'waiting') return [];
    const { displayName = 'Former player', isGuest = false } = seat ?? {};
    return { number, displayName, isGuest, hasLeft: left.includes(number) };
  });
  const isMyTurn = turn.includes(me);
  const until = deadline?.getTime() ?? null;
  return {
    id,
    code,
    status,
    seats: terms.players,
    isPractice: !!terms.isPractice,
    isPublic: !!terms.isPublic,
    players,
    me,
    turn,
    isMyTurn,
    deadline: until,
    result: result && resultFor(result, me),
  };
}

/** The only way out for anything that the rules have made. */
export const snapshotOf = (match: MatchState, me: number): MatchSnapshot => ({
  ...summaryOf(match, me),
  revision: match.revision,
  versionId: match.versionId,
  view: match.position.views[me - 1] ?? 'null',
  ownMoves: match.lastMoves[me]?.count ?? 0,
});
