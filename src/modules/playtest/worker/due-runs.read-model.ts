import { Injectable } from '@nestjs/common';
import { Database } from '../../../platform/database/database.js';
import { AUTO_COVER_GAMES } from '../../policy/rules.read-model.js';

export interface CoverJob {
  coverOf: string;
  versionId: string;
}

export interface PhoneCheckJob {
  phoneCheckOf: string;
  versionId: string;
  orientation: string;
}

export interface GameFilter {
  gameId?: string;
  ownerId?: string;
}

const LIVE_VERSIONS = `${AUTO_COVER_GAMES} AS g JOIN versions v ON v.game_id = g.id AND v.state = 'live'
  WHERE ($1::uuid IS NULL OR g.id = $1) AND ($2::uuid IS NULL OR owner_id = $2)`;

/** Finds the live versions that wait for an automatic run. */
@Injectable()
export class DueRunsReadModel {
  constructor(private readonly database: Database) {}

  /** The most popular come first, as a large site's backlog takes days. */
  phoneChecks({ gameId, ownerId }: GameFilter, limit: number): Promise<PhoneCheckJob[]> {
    return this.database.query(
      `SELECT g.id AS "phoneCheckOf", v.id AS "versionId", orientation
       FROM ${LIVE_VERSIONS} AND phone_checked_version_id IS DISTINCT FROM v.id
       ORDER BY popularity DESC LIMIT $3`,
      [gameId, ownerId, limit],
    );
  }

  /** Of Games that have no picture, if the version has not been tried for one. */
  covers({ gameId, ownerId }: GameFilter, limit: number): Promise<CoverJob[]> {
    return this.database.query(
      `SELECT g.id AS "coverOf", v.id AS "versionId"
       FROM ${LIVE_VERSIONS} AND cover_image_url IS NULL
         AND NOT EXISTS (SELECT FROM images WHERE game_id = g.id AND state <> 'refused' AND staged_version_id IS NULL)
         AND NOT EXISTS (SELECT FROM cover_attempts WHERE version_id = v.id)
       LIMIT $3`,
      [gameId, ownerId, limit],
    );
  }
}
