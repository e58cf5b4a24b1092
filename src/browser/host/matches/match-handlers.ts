import type { MatchSnapshot, MatchSummary, MatchWish, MoveRequest } from '../../match-protocol.js';
import { randomId } from '../../random-id.js';
import { SdkError } from '../../sdk-error.js';
import type { HandlersFor } from '../calls.js';

/** The server answers these for the play page, and the driver for a playtest. */
export interface MatchCalls {
  enter(wish: MatchWish): Promise<MatchSnapshot>;
  open(matchId: string): Promise<MatchSnapshot>;
  move(move: MoveRequest): Promise<MatchSnapshot>;
  resign(matchId: string): Promise<MatchSnapshot>;
  mine(): Promise<MatchSummary[]>;
}

/** Far over the server's limits, which give the exact message. */
const MAX_LENGTH = 10_000;

function text(given: unknown, what: string, maxLength = 100): string {
  if (typeof given === 'string' && given.length <= maxLength) return given;
  throw new SdkError(
    'invalid_argument',
    `${what} must be a string of at most ${maxLength} characters.`,
  );
}

const json = (given: unknown, what: string) =>
  given === undefined ? given : text(given, `The JSON of ${what}`, MAX_LENGTH);
const idOf = (given: unknown) => text(given, "A match's id");

function wishOf(how: MatchWish['how'], [given, options, practice]: unknown[]): MatchWish {
  // A form's field gives its number as text.
  const players = given === undefined ? given : Number(given);
  if (players === undefined || Number.isInteger(players))
    return { how, players, options: json(options, 'options'), practice: !!practice };
  throw new SdkError('invalid_argument', 'players must be a whole number.');
}

/** Checks the arguments, which come from the Game. */
export const matchHandlers = (calls: MatchCalls): HandlersFor<'matches' | 'match'> => ({
  'matches.create': (args) => calls.enter(wishOf('create', args)),
  'matches.quickMatch': (args) => calls.enter(wishOf('quickMatch', args)),
  'matches.join': ([code = null]) =>
    calls.enter({ how: 'join', code: code === null ? undefined : text(code, "A match's code") }),
  'matches.mine': () => calls.mine(),
  'matches.open': ([id]) => calls.open(idOf(id)),
  'match.resign': ([id]) => calls.resign(idOf(id)),
  'match.move': ([id, name, argument, after]) =>
    calls.move({
      matchId: idOf(id),
      name: text(name, 'The name of a move'),
      argument: json(argument, "a move's argument"),
      after: Number(after) || 0,
      key: randomId(),
    }),
});
