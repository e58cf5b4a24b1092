import type { Review } from './review.entity.js';

/** The Game as its Creator last set it: with the values that wait for review, or were rejected. */
export function asRequested<Stored extends object>(
  game: Stored,
  review: Pick<Review, 'pendingChanges'> | null,
): Stored {
  const { notes, ...fields } = review?.pendingChanges ?? {};
  return { ...game, ...fields };
}
