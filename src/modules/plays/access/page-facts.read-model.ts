import { Injectable } from '@nestjs/common';
import { Batcher } from '../../../platform/batcher.js';
import { Settings } from '../../../platform/config/settings.js';
import { Database } from '../../../platform/database/database.js';
import { prepared } from '../../../platform/database/prepared.js';
import { NOTES_SHOWN } from '../../versions/release.entity.js';
import { Version } from '../../versions/version.entity.js';
import { creditsSql } from './credits.read-model.js';
import type { ShownCredit } from './credits.read-model.js';

/** What a play page shows around its Game. */
export interface Surroundings {
  image: { id: string; source: 'upload' | 'snapshot' | 'playtest' } | null;
  credits: ShownCredit[];
  takesTips: boolean;
  hasBoards: boolean;
  /** How many achievements the player can see, and the keys of those that they have. */
  achievements: { total: number; unlocked: string[] };
  /** Whether the player has reported anything about this Game. */
  hasReports: boolean;
  /** Newest first. */
  releaseNotes: { text: string; releasedAt: string }[];
}

export interface PageFacts {
  live: Version;
  surroundings: Surroundings;
}

interface Visit {
  gameId: string;
  accountId: string | null;
}

type Row = Version & { position: number; surroundings: Surroundings };

// A version that is released again with the same notes has them shown once.
const RELEASE_NOTES_SQL = `
  SELECT coalesce(json_agg(json_build_object('text', notes, 'releasedAt', released_at) ORDER BY id DESC), '[]')
  FROM (
    SELECT notes, max(id) AS id, max(released_at) AS released_at FROM (
      SELECT id, version_id, notes, released_at FROM releases
      WHERE game_id = asked.game_id AND notes_state = 'public' AND NOT is_withdrawn
      ORDER BY id DESC LIMIT ${NOTES_SHOWN}
    ) AS latest GROUP BY version_id, notes
  ) AS shown`;

const factsSql = (versionColumns: string) => `
  SELECT position::int, ${versionColumns}, json_build_object(
    'image', (SELECT json_build_object('id', id, 'source', source) FROM current_images WHERE game_id = asked.game_id),
    'credits', ${creditsSql('asked.game_id')},
    'takesTips', $3 AND EXISTS (SELECT FROM monetizations WHERE game_id = asked.game_id AND donations)
      AND EXISTS (SELECT FROM payout_accounts WHERE state = 'active'
        AND account_id = (SELECT owner_id FROM games WHERE id = asked.game_id)),
    'hasBoards', EXISTS (SELECT FROM leaderboards WHERE game_id = asked.game_id),
    'achievements', (SELECT json_build_object('total', count(*), 'unlocked', coalesce(json_agg(key) FILTER (WHERE has), '[]'))
      FROM achievements a LEFT JOIN LATERAL (
        SELECT true AS has FROM unlocks WHERE achievement_id = a.id AND account_id = asked.account_id LIMIT 1) AS own ON true
      WHERE a.game_id = asked.game_id AND (a.position IS NOT NULL OR has)),
    'hasReports', EXISTS (SELECT FROM reports WHERE game_id = asked.game_id AND reporter_id = asked.account_id),
    'releaseNotes', (${RELEASE_NOTES_SQL})
  ) AS surroundings
  FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY AS asked (game_id, account_id, position)
  JOIN versions v ON v.game_id = asked.game_id AND v.state = 'live'`;

/** Reads all that a play page needs besides the policy's answer, in one statement. */
@Injectable()
export class PageFactsReadModel {
  private readonly sql: string;
  private readonly batcher = new Batcher((visits: Visit[]) => this.findEach(visits));

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {
    this.sql = prepared(factsSql(database.columnsOf(Version, 'v')));
  }

  /** Undefined if the Game has been deleted. */
  find(visit: Visit): Promise<PageFacts | undefined> {
    return this.batcher.load(visit);
  }

  private async findEach(visits: Visit[]): Promise<(PageFacts | undefined)[]> {
    const rows = await this.database.query<Row>(this.sql, [
      visits.map(({ gameId }) => gameId),
      visits.map(({ accountId }) => accountId),
      this.settings.takesPayments,
    ]);
    const found = new Map(
      rows.map(({ position, surroundings, ...live }) => [position, { live, surroundings }]),
    );
    return visits.map((_visit, index) => found.get(index + 1));
  }
}
