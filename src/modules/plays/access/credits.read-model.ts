import { LISTED_GAMES, SUSPENDED_GAMES } from '../../policy/rules.read-model.js';

/** A Game that a remix descends from, as anybody may see it. */
export interface ShownCredit {
  /** Null while the original is suspended. */
  title: string | null;
  /** Null unless the original is listed. */
  slug: string | null;
  /** Null if the account is suspended or deleted. */
  creator: { username: string; displayName: string } | null;
}

/** A subquery that gives a Game's credits as JSON, the latest original first. */
export const creditsSql = (gameId: string) => `(
  SELECT coalesce(json_agg(json_build_object(
    'title', CASE WHEN NOT EXISTS (SELECT FROM ${SUSPENDED_GAMES} down WHERE id = original_id)
      THEN c.title END,
    'slug', (SELECT slug FROM ${LISTED_GAMES} listed WHERE id = original_id),
    'creator', (SELECT json_build_object('username', username, 'displayName', display_name)
      FROM accounts WHERE id = creator_id AND suspended_at IS NULL)) ORDER BY c.position DESC), '[]')
  FROM remix_credits c WHERE c.game_id = ${gameId})`;
