import { Raw } from 'typeorm';
import type { FindOptionsWhere } from 'typeorm';
import type { AccountActor } from '../../platform/actor.js';
import type { Game } from '../games/game.entity.js';

// The rules of `rules.ts` for listings, which cannot ask about one Game at a time. Each SQL string
// is a subquery with the columns of `games`, and `owner_name`.

const gamesWhere = (condition: string) => `(
  SELECT g.*, o.display_name AS owner_name FROM games g JOIN accounts o ON o.id = g.owner_id
  WHERE o.suspended_at IS NULL AND ${condition})`;

/** The action `list`. The catalogue's partial indexes repeat this condition. */
export const LISTED_GAMES = gamesWhere(`g.status = 'published' AND g.access_mode = 'everyone'`);

/** `isSuspended`. A Game that only outlives a deleted account is left out, as no admin took it down. */
export const SUSPENDED_GAMES = `(
  SELECT g.*, o.display_name AS owner_name FROM games g JOIN accounts o ON o.id = g.owner_id
  WHERE g.status = 'suspended' OR o.suspended_at IS NOT NULL AND o.username NOT LIKE 'deleted:%')`;

/** The action `autoCover`. */
export const AUTO_COVER_GAMES = gamesWhere(`g.status = 'published'`);

/** The action `see`, for an account that is a member of each of the Games. */
export const GAMES_SEEN_BY_MEMBERS = gamesWhere(`g.status IN ('published', 'unlisted')`);

/** The action `read`, for an account that edits each of the Games or is invited to. */
export const GAMES_READ_BY_EDITORS = gamesWhere('true');

/** The action `see`, without drafts and suspended Games. `account` is SQL for an account's id, or null for a guest. */
export const openGamesSeenBy = (account: string) =>
  gamesWhere(`g.status IN ('published', 'unlisted') AND (g.access_mode = 'everyone' OR g.owner_id = ${account}
    OR EXISTS (SELECT FROM members WHERE game_id = g.id AND account_id = ${account})
    OR EXISTS (SELECT FROM editors WHERE game_id = g.id AND account_id = ${account} AND expires_at IS NULL)
    OR EXISTS (SELECT FROM accounts WHERE id = ${account} AND is_admin))`);

/** The action `read`, as a filter for `GamesService.list`. */
export function readableBy(actor: AccountActor): FindOptionsWhere<Game>[] {
  const owned = { ownerId: actor.accountId };
  if (actor.kind === 'agent' && actor.isConfined)
    return [{ ...owned, createdWith: actor.credentialId }];
  // With an array, PostgreSQL can use an index for both sides of the OR.
  const edited = `ARRAY(SELECT id FROM editors JOIN ${GAMES_READ_BY_EDITORS} g ON id = game_id
    WHERE account_id = :editorId AND expires_at IS NULL)`;
  return [owned, { id: Raw((id) => `${id} = ANY(${edited})`, { editorId: actor.accountId }) }];
}
