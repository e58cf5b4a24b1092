import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { Slice } from '../../platform/paging.js';
import { LISTED_GAMES } from '../policy/rules.read-model.js';

export interface ShownUnlock {
  game: { slug: string; title: string };
  /** Null for a secret one that the viewer lacks. */
  text: { name: string; description: string | null } | null;
  unlockedAt: Date;
}

// Only listed Games, as a profile must not give away the link of any other.
const LATEST = `
  SELECT json_build_object('slug', game.slug, 'title', game.title) AS game, own.unlocked_at AS "unlockedAt",
    CASE WHEN NOT a.secret OR (SELECT true FROM unlocks WHERE achievement_id = a.id AND account_id = $2)
      THEN json_build_object('name', a.name, 'description', a.description) END AS text
  FROM unlocks own JOIN achievements a ON a.id = own.achievement_id JOIN ${LISTED_GAMES} game ON game.id = a.game_id
  WHERE own.account_id = $1 ORDER BY own.unlocked_at DESC, a.id OFFSET $3 LIMIT $4`;

@Injectable()
export class ShowcaseReadModel {
  constructor(private readonly database: Database) {}

  latest(
    accountId: string,
    viewerId: string | null,
    { skip, take }: Slice,
  ): Promise<ShownUnlock[]> {
    return this.database.query(LATEST, [accountId, viewerId, skip, take]);
  }
}
