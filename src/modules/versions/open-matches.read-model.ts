import { Injectable } from '@nestjs/common';
import { Clock, utcDay } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import type { Version } from './version.entity.js';

/** A match keeps its version until it ends. A daily one keeps it all day, as it is what bars a second try. */
@Injectable()
export class OpenMatchesReadModel {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async existFor({ id, gameId, rules }: Version): Promise<boolean> {
    if (!rules) return false;
    const now = this.clock.now();
    const found = await this.database.query(
      `SELECT 1 FROM matches WHERE game_id = $1 AND version_id = $2 AND NOT is_preview AND expires_at > $3
         AND (status = 'playing' OR is_daily AND terms ->> 'day' = $4) LIMIT 1`,
      [gameId, id, now, utcDay(now)],
    );
    return found.length > 0;
  }
}
