import { Injectable } from '@nestjs/common';
import { readPage } from '../../platform/paging.js';
import type { Page, Slice } from '../../platform/paging.js';
import { ImagesService } from '../images/images.service.js';
import { LastPlaysService } from '../plays/activity/last-plays.service.js';
import type { PlayedVersion } from '../plays/activity/last-plays.service.js';
import { CARDS_PER_PAGE } from './catalogue.service.js';
import type { Card } from './catalogue.service.js';
import { ShelvesReadModel } from './shelves.read-model.js';

export const SHELF_LENGTH = 12;

/** The Games that a player has played or liked, latest first. Show an account's only to that account. */
@Injectable()
export class ShelvesService {
  constructor(
    private readonly readModel: ShelvesReadModel,
    private readonly images: ImagesService,
    private readonly lastPlays: LastPlaysService,
  ) {}

  async playedBy(accountId: string): Promise<Card[]> {
    return this.images.withCovers(await this.readModel.played(accountId, SHELF_LENGTH));
  }

  /** A guest's browser keeps the list. */
  async playedByGuest(played: PlayedVersion[]): Promise<Card[]> {
    return this.images.withCovers(await this.readModel.named(played));
  }

  async adoptFromGuest(accountId: string, played: PlayedVersion[]): Promise<void> {
    const seen = new Set((await this.readModel.named(played)).map(({ id }) => id));
    await this.lastPlays.adopt(
      accountId,
      played.filter(({ gameId }) => seen.has(gameId)),
    );
  }

  likedBy(accountId: string, page: number, size = CARDS_PER_PAGE): Promise<Page<Card>> {
    const read = async (slice: Slice) =>
      this.images.withCovers(await this.readModel.liked(accountId, slice));
    return readPage(page, read, size);
  }
}
