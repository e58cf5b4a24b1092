import { Injectable } from '@nestjs/common';
import { Clock, MINUTE } from '../../platform/clock.js';
import { EventBus } from '../../platform/events/event-bus.js';
import { RecentReads } from '../../platform/recent-reads.js';
import { runForEveryone } from '../../platform/request-context.js';
import type { Game } from '../games/game.entity.js';
import { ImagesService } from '../images/images.service.js';
import { ACCESS_EVENTS } from '../policy/policy.events.js';
import type { Card } from './catalogue.service.js';
import { SimilarGamesReadModel } from './similar-games.read-model.js';
import type { SimilarRow } from './similar-games.read-model.js';

const SUGGESTED = 4;

/** Suggestions for a play page. A Game's visitors share one read a minute, or until a Game in it changes. */
@Injectable()
export class SimilarGamesService {
  private readonly recent: RecentReads<Promise<SimilarRow[]>>;

  constructor(
    private readonly readModel: SimilarGamesReadModel,
    private readonly images: ImagesService,
    clock: Clock,
    events: EventBus,
  ) {
    this.recent = new RecentReads(clock, { max: 2000, maxAgeMs: MINUTE });
    events.subscribeEarly(ACCESS_EVENTS, ({ gameId, accountId, credentialId }) => {
      this.recent.noteChange(gameId ?? accountId ?? credentialId);
    });
  }

  async to(game: Game, isForPhone: boolean): Promise<Card[]> {
    const key = `${game.id} ${isForPhone}`;
    const rows = await (this.recent.get(key) ?? this.read(key, game, isForPhone));
    return rows.map((row) => ({
      ...row,
      // A cover on another host would tell a stranger who opens this Game.
      coverUrl: this.images.coverUrlGiven(
        { ...row, coverImageUrl: null },
        row.image,
        'thumbnailUrl',
      ),
    }));
  }

  private async read(key: string, game: Game, isForPhone: boolean): Promise<SimilarRow[]> {
    const start = this.recent.start();
    const reading = runForEveryone(() => this.readModel.find(game, isForPhone, SUGGESTED));
    this.recent.set(key, reading, [game.id], start);
    try {
      const shown = (await reading).flatMap(({ id, ownerId }) => [id, ownerId]);
      this.recent.set(key, reading, [game.id, ...shown], start);
      return await reading;
    } catch (error) {
      this.recent.delete(key);
      throw error;
    }
  }
}
