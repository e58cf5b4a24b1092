import type { GameReference } from '../games/game-arguments.js';
import { PolicyErrors } from './policy.errors.js';

/** Finds the Game that a Creator named, by way of `find`. `check` throws if they may not have it. */
export async function resolveReference<Found extends { game: { slug: string } }>(
  { gameId, slug }: GameReference,
  find: (key: { id: string } | { slug: string }) => Promise<Found | undefined>,
  check: (found: Found, name: string) => unknown,
): Promise<Found> {
  const name = gameId ?? slug;
  if (name === undefined) throw PolicyErrors.gameNotNamed();
  const found = await find(gameId ? { id: name } : { slug: name });
  if (!found) throw PolicyErrors.unknownGame({ field: gameId ? 'gameId' : 'slug', name });
  await check(found, name);
  // After the check, since this tells the Game's slug.
  if (slug !== undefined && slug !== found.game.slug)
    throw PolicyErrors.slugMismatch({ actual: found.game.slug, given: slug });
  return found;
}
