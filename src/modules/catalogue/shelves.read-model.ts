import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { Slice } from '../../platform/paging.js';
import type { PlayedVersion } from '../plays/activity/last-plays.service.js';
import { openGamesSeenBy } from '../policy/rules.read-model.js';
import { CARD } from './catalogue.read-model.js';
import type { CardRow } from './catalogue.read-model.js';

export type ShelfRow = CardRow & { hasNewRelease: boolean };

/**
 * `entries` has a `game_id` and a `version_id`, and `$1` is the account. `OFFSET 0` makes PostgreSQL walk the
 * entries in order and stop at a page's end, so a long history costs no more than a short one.
 */
const shelfOf = (entries: string) => `
  SELECT card.*, coalesce(entry.version_id <> (
    SELECT id FROM versions WHERE game_id = entry.game_id AND state = 'live'), false) AS "hasNewRelease"
  FROM (${entries}) AS entry, LATERAL (
    SELECT ${CARD} FROM ${openGamesSeenBy('$1::uuid')} AS seen WHERE id = entry.game_id OFFSET 0) AS card`;

const PLAYED = `${shelfOf('SELECT * FROM last_plays WHERE account_id = $1 AND played_at IS NOT NULL')}
  ORDER BY played_at DESC LIMIT $2`;

const LIKED = `${shelfOf(`
    SELECT game_id, liked_at, coalesce(
      (SELECT version_id FROM last_plays WHERE game_id = l.game_id AND account_id = $1), version_id) AS version_id
    FROM likes l WHERE account_id = $1`)}
  ORDER BY liked_at DESC, game_id DESC OFFSET $2 LIMIT $3`;

const NAMED = `${shelfOf('SELECT * FROM unnest($2::uuid[], $3::uuid[]) WITH ORDINALITY AS named (game_id, version_id, place)')}
  ORDER BY place`;

/** The SQL of a player's own lists. The policy's subquery decides which Games can appear. */
@Injectable()
export class ShelvesReadModel {
  constructor(private readonly database: Database) {}

  played(accountId: string, limit: number): Promise<ShelfRow[]> {
    return this.database.query(PLAYED, [accountId, limit]);
  }

  liked(accountId: string, { skip, take }: Slice): Promise<ShelfRow[]> {
    return this.database.query(LIKED, [accountId, skip, take]);
  }

  /** Those that a guest may see, in the order given. */
  named(played: PlayedVersion[]): Promise<ShelfRow[]> {
    return this.database.query(NAMED, [
      null,
      played.map(({ gameId }) => gameId),
      played.map(({ versionId }) => versionId),
    ]);
  }
}
