import { Injectable } from '@nestjs/common';
import type { Likes } from '../../../browser/player-api.js';
import { Clock } from '../../../platform/clock.js';
import { Database } from '../../../platform/database/database.js';
import type { Play } from '../access/play.js';
import { PlayErrors } from '../plays.errors.js';
import { Like } from './like.entity.js';

@Injectable()
export class LikesService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async count(gameId: string): Promise<number> {
    const sql = 'SELECT likes FROM like_counts WHERE game_id = $1';
    return (await this.database.query<{ likes: number }>(sql, [gameId]))[0]?.likes ?? 0;
  }

  async set({ game, account, preview, versionId }: Play, liked: boolean): Promise<Likes> {
    if (preview) return { likes: Number(liked), liked };
    if (!account) throw PlayErrors.signInToLike();
    const like = { gameId: game.id, accountId: account.id };
    const details = { versionId, likedAt: this.clock.now() };
    await (liked
      ? this.database.insertIfAbsent(Like, { ...like, ...details })
      : this.likes.delete(like));
    return { likes: await this.count(game.id), liked };
  }

  private get likes() {
    return this.database.repository(Like);
  }
}
