import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { StagedSummary } from '../plays/game-links.service.js';

export interface GameFacts {
  currentVersionId: string;
  sdkVersion: number;
  versionCount: number;
  memberCount: number;
  staged: StagedSummary | null;
}

const FACTS = `
  SELECT id AS "currentVersionId", sdk_version AS "sdkVersion",
    (SELECT count(*)::int FROM versions WHERE game_id = $1 AND state <> 'staged') AS "versionCount",
    (SELECT count(*)::int FROM members WHERE game_id = $1) AS "memberCount",
    (SELECT json_build_object('metadata', metadata, 'updatedAt', updated_at, 'version',
        (SELECT json_build_object('id', id) FROM versions WHERE game_id = $1 AND state = 'staged'))
      FROM staged_changes WHERE game_id = $1) AS staged
  FROM versions WHERE game_id = $1 AND state = 'live'`;

/**
 * Reads other modules' tables, which features otherwise never do. One statement sees one moment,
 * and costs a fraction of a round trip to each module.
 */
@Injectable()
export class GameFactsService {
  constructor(private readonly database: Database) {}

  async of(gameId: string): Promise<GameFacts> {
    const [facts] = await this.database.query<GameFacts>(FACTS, [gameId]);
    return facts as GameFacts;
  }
}
