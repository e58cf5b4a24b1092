import { Injectable } from '@nestjs/common';
import { Clock } from '../../../platform/clock.js';
import { Database } from '../../../platform/database/database.js';
import type { Play } from '../access/play.js';
import { LastPlay } from './last-play.entity.js';

export type PlayedVersion = Pick<LastPlay, 'gameId' | 'versionId'>;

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

  /** Adds what the person played as a guest, latest first. The account's own entries stay as they are. */
  async adopt(accountId: string, played: PlayedVersion[]): Promise<void> {
    for (const [index, play] of played.entries()) {
      const playedAt = this.clock.fromNow(-index);
      await this.database.insertIfAbsent(LastPlay, { ...play, accountId, playedAt });
    }
  }

  private get plays() {
    return this.database.repository(LastPlay);
  }
}
