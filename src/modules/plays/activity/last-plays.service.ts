import { Injectable } from '@nestjs/common';
import { Clock } from '../../../platform/clock.js';
import { Database } from '../../../platform/database/database.js';
import type { Play } from '../access/play.js';
import { LastPlay } from './last-play.entity.js';

export type PlayedVersion = Pick<LastPlay, 'gameId' | 'versionId'> & { playedAt?: Date };

/** Changes to an account's last plays. `PlayLogService` records each start, in its one statement. */
@Injectable()
export class LastPlaysService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** The player has loaded another version, without leaving the page. */
  async noteVersion({ game, account }: Play, versionId: string): Promise<void> {
    if (account) await this.plays.update({ gameId: game.id, accountId: account.id }, { versionId });
  }

  async remove(accountId: string, gameId: string): Promise<void> {
    await this.plays.update({ gameId, accountId }, { playedAt: null });
  }

  /** Adds what the person played as a guest, latest first. The later of two plays wins, and what was removed stays so. */
  async adopt(accountId: string, played: PlayedVersion[]): Promise<void> {
    for (const [index, { gameId, versionId, playedAt }] of played.entries()) {
      // The time is by the browser's clock, which may be ahead.
      await this.database.query(
        `INSERT INTO last_plays (game_id, account_id, version_id, played_at)
         VALUES ($1, $2, $3, least($4::timestamptz, $5))
         ON CONFLICT (game_id, account_id) DO UPDATE SET version_id = $3, played_at = excluded.played_at
         WHERE last_plays.played_at < $4`,
        [gameId, accountId, versionId, playedAt, this.clock.fromNow(-index)],
      );
    }
  }

  private get plays() {
    return this.database.repository(LastPlay);
  }
}
