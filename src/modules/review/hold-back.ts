import type { Game } from '../games/game.entity.js';
import type { GameChanges } from '../games/games.service.js';
import type { ReviewedChanges } from './review.entity.js';

/**
 * Splits `changes` into what applies now and what waits. `waiting` is undefined if they leave the
 * review alone. Once a Game has been approved its text is always reviewed, even while it is a draft
 * again, since publishing it a second time is not.
 */
export function holdBack(
  game: Game,
  changes: GameChanges,
  waited: ReviewedChanges,
  isReviewOn: boolean,
): { now: GameChanges; waiting?: ReviewedChanges } {
  const reviewed: string[] = game.publishedAt ? ['title', 'description'] : ['status'];
  const entries = Object.entries<unknown>(changes);
  if (!entries.some(([field]) => reviewed.includes(field))) return { now: changes };
  const waits = ([field, value]: [string, unknown]) =>
    isReviewOn && reviewed.includes(field) && value !== game[field as keyof Game];
  const untouched = Object.entries(waited).filter(([field]) => !(field in changes));
  return {
    now: Object.fromEntries(entries.filter((entry) => !waits(entry))),
    waiting: Object.fromEntries([...untouched, ...entries.filter(waits)]),
  };
}
