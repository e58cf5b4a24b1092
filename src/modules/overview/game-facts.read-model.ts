import { Injectable } from '@nestjs/common';
import type { Board } from '../../browser/player-api.js';
import { Batcher } from '../../platform/batcher.js';
import { Database } from '../../platform/database/database.js';
import { prepared } from '../../platform/database/prepared.js';
import type { Definition } from '../achievements/achievement-arguments.js';
import type { Game, GameMetadata } from '../games/game.entity.js';
import type { CurrentImage } from '../images/images.service.js';
import { creditsSql } from '../plays/access/credits.read-model.js';
import type { ShownCredit } from '../plays/access/credits.read-model.js';
import type { StagedSummary } from '../plays/game-links.service.js';
import type { ReviewSummary } from '../review/review.service.js';
import type { Switches } from '../store/skus/monetization.service.js';
import type { SkuDefinition } from '../store/skus/sku-arguments.js';
import type { StagedWithBase } from '../versions/behind-live.js';
import type { StagedChange } from '../versions/staged-change.entity.js';

type GameKey = { id: string } | { slug: string };

export interface GameFacts
  extends
    GameMetadata,
    Pick<Game, 'id' | 'ownerId' | 'createdWith' | 'slug' | 'status' | 'accessMode'> {
  currentVersionId: string;
  sdkVersion: number;
  phoneProblem: string | null;
  versionCount: number;
  memberCount: number;
  sharing: Record<'embed' | 'remix', boolean>;
  credits: ShownCredit[];
  leaderboards: Board[];
  achievements: Definition[] | null;
  skus: SkuDefinition[];
  monetization: Switches;
  image: CurrentImage | null;
  staged: (StagedSummary & StagedWithBase & Pick<StagedChange, 'heldMetadata'>) | null;
  review: ReviewSummary | null;
}

// The subqueries hide the arrays' lengths, or PostgreSQL would plan anew for each.
const FACTS = prepared(`
  SELECT g.id, owner_id AS "ownerId", created_with AS "createdWith",
    slug, title, description, genre_tags AS "genreTags", status,
    cover_image_url AS "coverImageUrl", orientation, min_players AS "minPlayers",
    max_players AS "maxPlayers", access_mode AS "accessMode", phone_problem AS "phoneProblem",
    live.id AS "currentVersionId", live.sdk_version AS "sdkVersion",
    (SELECT count(*)::int FROM versions WHERE game_id = g.id AND state <> 'staged' AND live_order IS NOT NULL)
      AS "versionCount",
    (SELECT count(*)::int FROM members WHERE game_id = g.id) AS "memberCount",
    json_build_object('embed', allows_embeds, 'remix', allows_remixes) AS sharing, ${creditsSql('g.id')} AS credits,
    (SELECT coalesce(json_agg(json_build_object(
        'boardId', board_id, 'name', name, 'sort', CASE WHEN (sort = 'asc') = is_reversed THEN 'desc' ELSE 'asc' END,
        'period', period) ORDER BY position), '[]')
      FROM leaderboards WHERE game_id = g.id) AS leaderboards,
    (SELECT json_strip_nulls(json_agg(json_build_object('key', key, 'name', name, 'description', description,
      'secret', nullif(secret, false), 'rulesOnly', nullif(rules_only, false)) ORDER BY position))
      FROM achievements WHERE game_id = g.id AND position IS NOT NULL) AS achievements,
    (SELECT json_strip_nulls(coalesce(json_agg(json_build_object('sku', sku, 'name', name, 'description', description,
        'kind', kind, 'priceCents', price_cents, 'sortOrder', sort_order) ORDER BY sort_order, position), '[]'))
      FROM skus WHERE game_id = g.id AND state = 'active') AS skus,
    json_build_object('donations', m.donations IS TRUE, 'shop', m.shop IS TRUE) AS monetization,
    (SELECT json_build_object('id', id, 'source', source) FROM current_images WHERE game_id = g.id) AS image,
    (SELECT json_build_object('metadata', metadata, 'updatedAt', updated_at, 'heldMetadata', held_metadata,
        'baseMetadata', base_metadata, 'baseVersionId', base_version_id, 'version',
        (SELECT json_build_object('id', id) FROM versions WHERE game_id = g.id AND state = 'staged'))
      FROM staged_changes WHERE game_id = g.id) AS staged,
    (SELECT json_build_object('status', status, 'reason', reason, 'pendingChanges', pending_changes,
        'requestedAt', requested_at) FROM reviews WHERE game_id = g.id) AS review
  FROM games g JOIN versions live ON live.game_id = g.id AND live.state = 'live'
    LEFT JOIN monetizations m ON m.game_id = g.id
  WHERE g.id = ANY((SELECT $1::uuid[])::uuid[]) OR g.slug = ANY((SELECT $2::text[])::text[])`);

/** All that `get_game` shows, in one statement. That sees one moment, and saves a round trip to each module. */
@Injectable()
export class GameFactsReadModel {
  private readonly facts = new Batcher((keys: GameKey[]) => this.findEach(keys));

  constructor(private readonly database: Database) {}

  find(key: GameKey): Promise<GameFacts | undefined> {
    return this.facts.load(key);
  }

  private async findEach(keys: GameKey[]): Promise<(GameFacts | undefined)[]> {
    const games = await this.database.query<GameFacts>(FACTS, [
      keys.flatMap((key) => ('id' in key ? key.id : [])),
      keys.flatMap((key) => ('slug' in key ? key.slug : [])),
    ]);
    return keys.map((key) =>
      games.find((game) => ('id' in key ? game.id === key.id : game.slug === key.slug)),
    );
  }
}
