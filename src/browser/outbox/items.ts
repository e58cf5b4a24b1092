import type { NewReport } from '../player-api.js';

export const DAY_MS = 24 * 60 * 60 * 1000;

const MAX_ITEMS = 500;
/** Enough for two scores on each of a Game's boards. A Game chooses its scores, so it gets a share. */
const MAX_SCORES_PER_GAME = 128;
const MAX_BOARD_ID_LENGTH = 64;
/** Apart from `MAX_ITEMS`, as a guest's wait for long and must not crowd scores out. */
const MAX_UNLOCKS = 500;
export const MAX_UNLOCKS_PER_GAME = 100;

/** Something that a player did, which the server must hear of. */
export type Action = { gameId: string; title: string } & (
  | {
      kind: 'score';
      boardId: string;
      score: number;
      /** The guest play that the server may be holding this score for, with its place in a tie. */
      guestTicket?: string;
    }
  | {
      kind: 'unlock';
      key: string;
      /** A guest's from a match. The server hands it over with the match, while it still has that. */
      isFromRules?: boolean;
    }
  | { kind: 'like'; liked: boolean }
  | { kind: 'report'; report: NewReport }
);

export type Delay = 'offline' | 'limit' | 'signed-out';

export type Item = Action & {
  /** Random. It is also a report's key, which makes the server store the report once. */
  id: string;
  /** Null for a guest's. */
  accountId: string | null;
  /** By the server's clock, since it decides a score's period. */
  madeAt: number;
  /** By this device's clock. No tab sends it before then: one is sending it, or it has just failed. */
  dueAt: number;
  /** Why the last attempt failed. */
  delay?: Delay;
  /** A guest's item that needs nothing more until they sign in. */
  awaitsAccount?: boolean;
  /** Set once the item will never be sent again, and says why. It stays until the player dismisses it. */
  outcome?: { refusal: string } | { periodEnded: true };
};

/** Items compete if the server would keep only one of them. */
function contestOf(item: Item): string {
  const { accountId, gameId, kind, madeAt, id } = item;
  const among = (subject: unknown) => JSON.stringify([accountId, gameId, kind, subject]);
  // No board has a period shorter than a UTC day.
  if (item.kind === 'score') return among([item.boardId, Math.floor(madeAt / DAY_MS)]);
  if (item.kind === 'unlock') return among(item.key);
  return among(kind === 'like' ? [] : id);
}

/**
 * The items that need not be sent now that `added` exists, which may include `added` itself. The
 * latest Like wins. Of a day's scores the lowest and highest stay, as the board may sort either way.
 */
export function redundant(waiting: Item[], added: Item): Item[] {
  const contest = contestOf(added);
  const earlier = waiting.filter((item) => contestOf(item) === contest);
  if (added.kind !== 'score') return earlier;
  const rivals = [...earlier, added].filter((item) => item.kind === 'score');
  const lowest = rivals.reduce((best, item) => (item.score < best.score ? item : best));
  const highest = rivals.reduce((best, item) => (item.score > best.score ? item : best));
  return rivals.filter((item) => item !== lowest && item !== highest);
}

export function hasRoom(items: Item[], added: Item): boolean {
  // A Like has no other way to be sent, and there is at most one for each Game.
  if (added.kind === 'like') return true;
  const unlocks = items.filter(({ kind }) => kind === 'unlock');
  const alike = items.filter(
    ({ kind, gameId, accountId }) =>
      kind === added.kind && gameId === added.gameId && accountId === added.accountId,
  );
  if (added.kind === 'unlock')
    return unlocks.length < MAX_UNLOCKS && alike.length < MAX_UNLOCKS_PER_GAME;
  if (items.length - unlocks.length >= MAX_ITEMS) return false;
  if (added.kind === 'report') return true;
  return alike.length < MAX_SCORES_PER_GAME && added.boardId.length <= MAX_BOARD_ID_LENGTH;
}
