import { Injectable } from '@nestjs/common';
import { readPage } from '../../platform/paging.js';
import type { Page, Slice } from '../../platform/paging.js';
import { ScheduledJob } from '../../platform/queue/scheduled-job.decorator.js';

import { GamesService } from '../games/games.service.js';
import { fold, genreQuery } from '../games/search-words.js';
import { ImagesService } from '../images/images.service.js';
import { PlayStatsService } from '../plays/activity/play-stats.service.js';
import { CatalogueReadModel, LIST_START } from './catalogue.read-model.js';
import type { CardRow, ListPosition, Order } from './catalogue.read-model.js';
import { SearchService } from './search.service.js';

export interface Card extends CardRow {
  coverUrl: string | null;
  /** The player's last play was of another version. */
  hasNewRelease?: boolean;
}

export interface Selection extends Order {
  search?: string;
  genre?: string;
  ownerId?: string;
}

export const CARDS_PER_PAGE = 24;
const GAMES_SAMPLED_FOR_GENRES = 300;

/** The listings of Games: home, search, profiles, the sitemap and "Shared with me". */
@Injectable()
export class CatalogueService {
  constructor(
    private readonly readModel: CatalogueReadModel,
    private readonly search: SearchService,
    private readonly games: GamesService,
    private readonly images: ImagesService,
    private readonly stats: PlayStatsService,
  ) {}

  list(selection: Selection, page: number, size = CARDS_PER_PAGE): Promise<Page<Card>> {
    return readPage(
      page,
      async (slice) => this.images.withCovers(await this.rows(selection, slice)),
      size,
    );
  }

  /** The commonest tags of the most popular Games. */
  async genres(most: number): Promise<string[]> {
    // Twice as many as wanted, since some will be the same tag spelled differently.
    const tags = await this.readModel.commonTags(GAMES_SAMPLED_FOR_GENRES, 2 * most);
    const folded = tags.map(fold);
    return tags.filter((tag, index) => folded.indexOf(fold(tag)) === index).slice(0, most);
  }

  /** The Games that the account is a member of, and can play now. Show them only to that account. */
  sharedWith(accountId: string, page: number): Promise<Page<Card>> {
    const read = async (slice: Slice) =>
      this.images.withCovers(await this.readModel.cardsSharedWith(accountId, slice));
    return readPage(page, read, CARDS_PER_PAGE);
  }

  async hasOver(games: number): Promise<boolean> {
    return (await this.readModel.positionAfter(LIST_START, games)) !== undefined;
  }

  /** Cuts the listed Games into runs of `games`, and gives where each starts. */
  async positionsEvery(games: number): Promise<ListPosition[]> {
    const starts: ListPosition[] = [];
    for (
      let next: ListPosition | undefined = LIST_START;
      next;
      next = await this.readModel.positionAfter(next, games)
    )
      starts.push(next);
    return starts;
  }

  addresses(start: ListPosition, limit: number) {
    return this.readModel.addresses(start, limit);
  }

  @ScheduledJob('count-popularity')
  async countPopularity(): Promise<void> {
    await this.games.setPopularity(await this.stats.visitorsThisWeek());
  }

  private async rows(
    { search, genre, ownerId, ...order }: Selection,
    { skip, take }: Slice,
  ): Promise<CardRow[]> {
    const rows = await (search
      ? this.search.find({ typed: search, order, genre }, skip + take)
      : this.readModel.cards(order, genre ? genreQuery(genre) : null, ownerId, skip + take));
    return rows.slice(skip);
  }
}
