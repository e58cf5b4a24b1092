import { Injectable } from '@nestjs/common';
import { personOf } from '../../platform/actor.js';
import { Database } from '../../platform/database/database.js';
import type { Slice } from '../../platform/paging.js';
import { hashSecret } from '../../platform/secrets.js';
import type { Account } from '../accounts/account.entity.js';
import type { Game } from '../games/game.entity.js';
import { GamesService } from '../games/games.service.js';
import { ImagesService } from '../images/images.service.js';
import type { GameOwner } from '../policy/access-facts.js';
import type { GameAccess } from '../policy/game-access.js';
import { PolicyService } from '../policy/policy.service.js';
import type { Review } from '../review/review.entity.js';
import { ReviewService } from '../review/review.service.js';
import { ReleaseLogService } from '../versions/release-log.service.js';
import { VersionsService } from '../versions/versions.service.js';
import { AuditService } from './audit.service.js';
import { ModerationErrors } from './moderation.errors.js';

export interface Waiting {
  game: Game;
  owner: GameOwner;
  mayApprove: boolean;
  review: Review;
  coverUrl: string | null;
  /** The release notes that an approval would let players see. */
  notes: string[];
  /**
   * A hash of everything that the admin is asked to judge. It detects a change made after they
   * looked.
   */
  revision: string;
}

@Injectable()
export class ReviewQueueService {
  constructor(
    private readonly database: Database,
    private readonly games: GamesService,
    private readonly policy: PolicyService,
    private readonly versions: VersionsService,
    private readonly log: ReleaseLogService,
    private readonly images: ImagesService,
    private readonly reviews: ReviewService,
    private readonly audit: AuditService,
  ) {}

  async list(admin: Account, slice: Slice): Promise<Waiting[]> {
    const reviews = await this.reviews.pending(slice);
    const games = await this.policy.accessToEach(
      personOf(admin),
      reviews.map(({ gameId }) => gameId),
    );
    const waiting = [];
    for (const review of reviews) {
      const access = games.get(review.gameId);
      if (access) waiting.push(await this.describe(access, review));
    }
    return waiting;
  }

  approve(admin: Account, gameId: string, revision: string): Promise<void> {
    return this.database.transaction(async () => {
      const { game, review, mayApprove } = await this.lockAsSeen(admin, gameId, revision);
      if (!mayApprove) throw ModerationErrors.suspendedInReview();
      await this.reviews.approve(game, review);
      const releaseIds = review.pendingChanges.notes?.map(({ releaseId }) => releaseId) ?? [];
      await this.log.moveNotes(gameId, releaseIds, 'public');
      await this.audit.record(admin, `approved ${subjectOf(review)}`, {
        id: gameId,
        name: game.slug,
      });
    });
  }

  reject(admin: Account, gameId: string, revision: string, reason: string): Promise<void> {
    return this.database.transaction(async () => {
      const { game, review } = await this.lockAsSeen(admin, gameId, revision);
      await this.reviews.reject(gameId, reason);
      await this.audit.record(
        admin,
        `rejected ${subjectOf(review)}`,
        { id: gameId, name: game.slug },
        reason,
      );
    });
  }

  /** Locks the Game, and refuses unless its request is still the one that the admin saw. */
  private async lockAsSeen(admin: Account, id: string, revision: string): Promise<Waiting> {
    await this.games.lock({ id });
    const access = await this.policy.accessTo(personOf(admin), { id });
    const review = await this.reviews.findPending(id);
    const waiting = access && review && (await this.describe(access, review));
    if (waiting?.revision !== revision) throw ModerationErrors.requestChanged();
    return waiting;
  }

  /**
   * For a first publish the admin judges the whole Game, so the revision includes its HTML,
   * cover and release notes.
   */
  private async describe(access: GameAccess, review: Review): Promise<Waiting> {
    const { game, owner } = access;
    const { id, slug, title, description, genreTags, coverImageUrl } = game;
    const coverUrl = await this.images.coverUrl(game);
    const notes = review.pendingChanges.status
      ? await this.log.publicNotes(id)
      : (review.pendingChanges.notes ?? []).map(({ text }) => text);
    const whole = review.pendingChanges.status && [
      [slug, title, description, genreTags, coverImageUrl, coverUrl],
      (await this.versions.live(id)).id,
      ...notes,
    ];
    const revision = hashSecret(JSON.stringify([review.pendingChanges, whole]));
    return { game, owner, mayApprove: access.allows('approve'), review, coverUrl, notes, revision };
  }
}

const subjectOf = ({ pendingChanges }: Review) =>
  pendingChanges.status ? 'the first publish of' : 'new text for';
