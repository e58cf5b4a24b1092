import { Injectable } from '@nestjs/common';
import { Clock } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import type { Version } from './version.entity.js';

/** A match keeps its version until it ends. */
@Injectable()
export class OpenMatchesReadModel {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async existFor({ id, gameId, rules }: Version): Promise<boolean> {
    if (!rules) return false;
    const found = await this.database.query(
      `SELECT 1 FROM matches WHERE game_id = $1 AND version_id = $2 AND status = 'playing'
         AND NOT is_preview AND expires_at > $3 LIMIT 1`,
      [gameId, id, this.clock.now()],
    );
    return found.length > 0;
  }
}
