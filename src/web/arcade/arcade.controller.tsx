import { Controller, Get, Query, Res, UseGuards } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { CatalogueService } from '../../modules/catalogue/catalogue.service.js';
import { SHELF_LENGTH, ShelvesService } from '../../modules/catalogue/shelves.service.js';
import { ImagesService } from '../../modules/images/images.service.js';
import { YourTurnService } from '../../modules/matches/your-turn.service.js';
import { ReportsService } from '../../modules/reports/reports.service.js';
import { Settings } from '../../platform/config/settings.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { Throttled } from '../../platform/rate-limits/throttled.js';
import { sendPage } from '../layout/send-page.js';
import { isFromPhone } from '../parts/is-from-phone.js';
import { BrowsePage } from './browse.page.js';
import { BrowseQuery } from './browse.query.js';
import { HomePage } from './home.page.js';

const GENRES_SHOWN = 12;

const SearchLimit = Throttled({
  subject: 'Search',
  limit: 'LIMIT_SEARCHES_PER_MINUTE',
  window: 'minute',
  when: ({ query }) => 'q' in (query as object),
});

@Controller()
@Allow('anyone')
export class ArcadeController {
  constructor(
    private readonly settings: Settings,

    private readonly catalogue: CatalogueService,
    private readonly shelves: ShelvesService,
    private readonly reports: ReportsService,
    private readonly yourTurn: YourTurnService,
    private readonly images: ImagesService,
  ) {}

  @Get()
  async home(@CurrentAccount() account: Account | null, @Res() reply: FastifyReply): Promise<void> {
    const isForPhone = isFromPhone(reply);
    const [played, liked, hasNewAnswers, turns, popular, latest, genres] = await Promise.all([
      account ? this.shelves.playedBy(account.id) : [],
      account && this.shelves.likedBy(account.id, 1, SHELF_LENGTH),
      !!account && this.reports.hasNewAnswers(account.id),
      this.yourTurn.list(reply, account),
      this.catalogue.list({ sort: 'popular', isForPhone }, 1, 9),
      this.catalogue.list({ sort: 'new', isForPhone }, 1, 12),
      this.catalogue.genres(GENRES_SHOWN),
    ]);
    sendPage(
      reply,
      <HomePage
        account={account}
        mcpUrl={this.settings.fullMcpUrl}
        turns={await this.images.withCovers(
          turns.map(({ game, ...turn }) => ({ ...game, ...turn })),
        )}
        played={played}
        liked={liked?.items ?? []}
        hasNewAnswers={hasNewAnswers}
        popular={popular}
        latest={latest}
        genres={genres}
      />,
    );
  }

  @Get('games')
  @UseGuards(SearchLimit)
  async browse(
    @Query() query: BrowseQuery,
    @CurrentAccount() account: Account | null,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { q: search, genre, sort } = query;
    const [page, genres] = await Promise.all([
      this.catalogue.list({ search, genre, sort, isForPhone: isFromPhone(reply) }, query.page),
      this.catalogue.genres(GENRES_SHOWN),
    ]);
    sendPage(reply, <BrowsePage account={account} query={query} page={page} genres={genres} />);
  }
}
