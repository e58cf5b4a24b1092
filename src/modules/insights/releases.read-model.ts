import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { Releases } from './compare-releases.js';

/** For the live version `v`. A release that nobody played is passed over. */
const BEFORE = `(
  SELECT previous_version_id FROM releases r WHERE game_id = v.game_id AND previous_version_id <> v.id
    AND previous_version_id IN (SELECT version_id FROM insight_days WHERE game_id = v.game_id)
  ORDER BY id DESC LIMIT 1)`;

/** Joins the insights to the release log. */
@Injectable()
export class ReleasesReadModel {
  constructor(private readonly database: Database) {}

  async toCompare(gameId: string): Promise<Releases | undefined> {
    const [releases] = await this.database.query<Releases>(
      `SELECT v.id AS "liveId", ${BEFORE} AS "beforeId",
         coalesce((SELECT max(released_at) FROM releases WHERE game_id = v.game_id), created_at) AS "releasedAt"
       FROM versions v WHERE game_id = $1 AND state = 'live'`,
      [gameId],
    );
    return releases;
  }

  /** The UTC days from `since` on which a version went live. */
  async days(gameId: string, since: string): Promise<string[]> {
    const rows = await this.database.query<{ day: string }>(
      `SELECT DISTINCT to_char(released_at AT TIME ZONE 'UTC', 'YYYY-MM-DD') AS day FROM releases WHERE game_id = $1`,
      [gameId],
    );
    return rows.map(({ day }) => day).filter((day) => day >= since);
  }

  /** The Games whose live version has had an error since `since` that the release before never had. */
  async withNewErrors(gameIds: string[], since: string): Promise<string[]> {
    const rows = await this.database.query<{ id: string }>(
      `SELECT game_id AS id FROM versions v WHERE game_id = ANY($1) AND state = 'live' AND EXISTS (
         SELECT unnest(error_signatures) FROM insight_days WHERE game_id = v.game_id AND version_id = v.id AND day >= $2
         EXCEPT SELECT unnest(error_signatures) FROM insight_days WHERE game_id = v.game_id AND version_id = ${BEFORE})`,
      [gameIds, since],
    );
    return rows.map(({ id }) => id);
  }
}
