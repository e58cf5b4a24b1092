import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { AppError } from '../../platform/errors.js';
import type { Slice } from '../../platform/paging.js';
import { hashSecret } from '../../platform/secrets.js';
import type { Game } from '../games/game.entity.js';
import { GamesService } from '../games/games.service.js';
import { ImagesService } from '../images/images.service.js';
import type { Review } from '../review/review.entity.js';
import { ReviewService } from '../review/review.service.js';
import { VersionsService } from '../versions/versions.service.js';
import { AuditService } from './audit.service.js';
import type { Moderator } from './audit.service.js';

export interface Waiting {
  game: Game;
  review: Review;
  coverUrl: string | null;
  /** Differs whenever what the admin is asked to judge does. */
  revision: string;
}

@Injectable()
export class ReviewQueueService {
  constructor(
    private readonly database: Database,
    private readonly games: GamesService,
    private readonly versions: VersionsService,
    private readonly images: ImagesService,
    private readonly reviews: ReviewService,
    private readonly audit: AuditService,
  ) {}

  async list(slice: Slice): Promise<Waiting[]> {
    const reviews = await this.reviews.pending(slice);
    const games = await this.games.byId(reviews.map(({ gameId }) => gameId));
    const waiting = [];
    for (const review of reviews) {
      const game = games.get(review.gameId);
      if (game) waiting.push(await this.describe(game, review));
    }
    return waiting;
  }

  /** A null reason approves. */
  decide(
    moderator: Moderator,
    gameId: string,
    revision: string,
    reason: string | null,
  ): Promise<void> {
    return this.database.transaction(async () => {
      const game = await this.games.lock(gameId);
      const review = await this.reviews.findPending(gameId);
      if (!game || !review || revision !== (await this.describe(game, review)).revision) {
        throw new AppError(
          'validation_error',
          'That request has changed or ended since you saw it, so nothing was decided. Look again.',
        );
      }
      if (reason === null && game.status === 'suspended') {
        throw new AppError(
          'validation_error',
          'That Game is suspended. Restore it before you approve.',
        );
      }
      await (reason === null
        ? this.reviews.approve(game, review)
        : this.reviews.reject(gameId, reason));
      const what = review.pendingChanges.status ? 'the first publish of' : 'new text for';
      const action = `${reason === null ? 'approved' : 'rejected'} ${what}`;
      await this.audit.record(moderator, action, { id: gameId, name: game.slug }, reason);
    });
  }

  /** A first publish is of the whole Game, its HTML and cover included. */
  private async describe(game: Game, review: Review): Promise<Waiting> {
    const { id, slug, title, description, genreTags, coverImageUrl } = game;
    const coverUrl = await this.images.coverUrl(game);
    const whole = review.pendingChanges.status && [
      [slug, title, description, genreTags, coverImageUrl, coverUrl],
      (await this.versions.live(id)).id,
    ];
    const revision = hashSecret(JSON.stringify([review.pendingChanges, whole]));
    return { game, review, coverUrl, revision };
  }
}
