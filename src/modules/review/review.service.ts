import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { z } from 'zod/v3';
import { Clock } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { assertLocked } from '../../platform/database/transaction.js';
import { EventBus } from '../../platform/events/event-bus.js';
import type { Slice } from '../../platform/paging.js';
import { Game } from '../games/game.entity.js';
import { GamesService } from '../games/games.service.js';
import type { GameChanges } from '../games/games.service.js';
import { GameAccessChanged } from '../policy/policy.events.js';
import { holdBack } from './hold-back.js';
import { Review } from './review.entity.js';
import type { HeldNotes, ReviewedChanges } from './review.entity.js';

export const reviewOutput = z
  .object({
    status: z.enum(['pending', 'rejected']),
    reason: z.string().nullable(),
    pendingChanges: z.object({}).passthrough(),
    requestedAt: z.string(),
  })
  .describe('A change that waits for an admin, or that one rejected.');

export type ReviewSummary = Omit<Review, 'gameId' | 'requestedAt'> & { requestedAt: Date | string };

export function describeReview({ status, reason, pendingChanges, requestedAt }: ReviewSummary) {
  return { status, reason, pendingChanges, requestedAt: new Date(requestedAt).toISOString() };
}

/** Holds back the changes that an admin must approve first. */
@Injectable()
export class ReviewService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly events: EventBus,
    private readonly games: GamesService,
  ) {}

  /** The only way that a Creator changes a Game's text or status. */
  async submit(game: Game, changes: GameChanges): Promise<Game> {
    assertLocked(Game, game.id);
    const earlier = await this.find(game.id);
    const waited = earlier?.pendingChanges ?? {};
    const { now, waiting } = holdBack(game, changes, waited, this.settings.PUBLISH_REVIEW);
    if (waiting && Object.keys(waiting).some((field) => field in changes)) {
      await this.ask(game.id, waiting, earlier);
    } else if (waiting) {
      await this.keepOnly(game.id, waiting);
    }
    return this.games.update(game, now);
  }

  /** Until a Game's first approval, its notes are judged with the rest of it. */
  holdsNotesOf(game: Game): boolean {
    return this.settings.PUBLISH_REVIEW && game.publishedAt !== null;
  }

  /** Asks for review of these notes, in place of any that were held. */
  async submitNotes(gameId: string, notes: HeldNotes[]): Promise<void> {
    assertLocked(Game, gameId);
    const earlier = await this.find(gameId);
    await this.ask(gameId, { ...earlier?.pendingChanges, notes }, earlier);
  }

  async withdrawNotes(gameId: string, releaseIds: string[]): Promise<void> {
    assertLocked(Game, gameId);
    const { notes, ...fields } = (await this.find(gameId))?.pendingChanges ?? {};
    if (!notes) return;
    const left = notes.filter(({ releaseId }) => !releaseIds.includes(releaseId));
    await this.keepOnly(gameId, { ...fields, ...(left.length > 0 && { notes: left }) });
  }

  /** Applies the Game's own fields. The caller makes the review's notes public. */
  async approve(game: Game, { pendingChanges: { notes, ...fields } }: Review): Promise<void> {
    await this.games.update(game, fields);
    await this.reviews.delete(game.id);
  }

  async reject(gameId: string, reason: string): Promise<void> {
    assertLocked(Game, gameId);
    await this.reviews.update(gameId, { status: 'rejected', reason });
    await this.events.emit(GameAccessChanged, { gameId });
  }

  find(gameId: string): Promise<Review | null> {
    return this.reviews.findOneBy({ gameId });
  }

  findPending(gameId: string): Promise<Review | null> {
    return this.reviews.findOneBy({ gameId, status: 'pending' });
  }

  async byGame(gameIds: string[]): Promise<Map<string, Review>> {
    const reviews = await this.reviews.findBy({ gameId: In(gameIds) });
    return new Map(reviews.map((review) => [review.gameId, review]));
  }

  /** The longest wait first. */
  pending(slice: Slice): Promise<Review[]> {
    const order = { requestedAt: 'ASC', gameId: 'ASC' } as const;
    return this.reviews.find({ where: { status: 'pending' }, order, ...slice });
  }

  private async ask(gameId: string, pendingChanges: ReviewedChanges, earlier: Review | null) {
    const requestedAt = earlier?.status === 'pending' ? earlier.requestedAt : this.clock.now();
    const review = { gameId, pendingChanges, reason: null, requestedAt };
    await this.reviews.upsert({ ...review, status: 'pending' }, ['gameId']);
  }

  /** Withdrawing one field does not ask again for another that was rejected. */
  private async keepOnly(gameId: string, pendingChanges: ReviewedChanges): Promise<void> {
    if (Object.keys(pendingChanges).length === 0) await this.reviews.delete(gameId);
    else await this.reviews.update(gameId, { pendingChanges });
  }

  private get reviews() {
    return this.database.repository(Review);
  }
}
