import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { AppError } from '../../platform/errors.js';
import type { Slice } from '../../platform/paging.js';
import { hashSecret } from '../../platform/secrets.js';
import type { Game } from '../games/game.entity.js';
import { GamesService } from '../games/games.service.js';
import type { Review } from '../review/review.entity.js';
import { ReviewService } from '../review/review.service.js';
import { VersionsService } from '../versions/versions.service.js';
import { AuditService } from './audit.service.js';
import type { Moderator } from './audit.service.js';

export interface Waiting {
  game: Game;
  review: Review;
  /** Differs whenever what the admin is asked to judge does. */
  revision: string;
}

@Injectable()
export class ReviewQueueService {
  constructor(
    private readonly database: Database,
    private readonly games: GamesService,
    private readonly versions: VersionsService,
    private readonly reviews: ReviewService,
    private readonly audit: AuditService,
  ) {}

  async list(slice: Slice): Promise<Waiting[]> {
    const reviews = await this.reviews.pending(slice);
    const games = await this.games.byId(reviews.map(({ gameId }) => gameId));
    const waiting = [];
    for (const review of reviews) {
      const game = games.get(review.gameId);
      if (game) waiting.push({ game, review, revision: await this.revisionOf(game, review) });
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
      if (!game || !review || revision !== (await this.revisionOf(game, review))) {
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

  /** A first publish is of the whole Game, its HTML included. */
  private async revisionOf(game: Game, { pendingChanges }: Review): Promise<string> {
    const { id, slug, title, description, genreTags, coverImageUrl } = game;
    const whole = pendingChanges.status && [
      slug,
      title,
      description,
      genreTags,
      coverImageUrl,
      (await this.versions.live(id)).id,
    ];
    return hashSecret(JSON.stringify([pendingChanges, whole]));
  }
}
