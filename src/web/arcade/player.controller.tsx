import { Controller, Get, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { CatalogueService } from '../../modules/catalogue/catalogue.service.js';
import { ShelvesService } from '../../modules/catalogue/shelves.service.js';
import type { GameAccess } from '../../modules/policy/game-access.js';
import { PolicyService } from '../../modules/policy/policy.service.js';
import { ReportsService } from '../../modules/reports/reports.service.js';
import { personOf } from '../../platform/actor.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { readPage } from '../../platform/paging.js';
import { AppFrame } from '../layout/app-frame.js';
import { sendPage } from '../layout/send-page.js';
import { Cards } from '../parts/cards.js';
import { GameLink } from '../parts/links.js';
import { PagedRows, Pager } from '../parts/navigation.js';
import { Empty } from '../parts/notices.js';
import { PageQuery } from '../parts/page.query.js';
import { Time } from '../parts/time.js';

/** What a signed-in player has, across Games. */
@Controller('app')
@Allow('signed-in')
export class PlayerController {
  constructor(
    private readonly catalogue: CatalogueService,
    private readonly shelves: ShelvesService,
    private readonly policy: PolicyService,
    private readonly reports: ReportsService,
  ) {}

  @Get('liked')
  async liked(
    @Query() query: PageQuery,
    @CurrentAccount() account: Account,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const page = await this.shelves.likedBy(account.id, query.page);
    sendPage(
      reply,
      <AppFrame account={account} at="/app/liked">
        {page.items.length > 0 ? (
          <Cards games={page.items} />
        ) : (
          <Empty title="No liked Games yet">
            Press Like beside <a href="/games">a Game</a>, and it appears here.
          </Empty>
        )}
        <Pager page={page} path="/app/liked" />
      </AppFrame>,
    );
  }

  @Get('shared')
  async shared(
    @Query() query: PageQuery,
    @CurrentAccount() account: Account,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const page = await this.catalogue.sharedWith(account.id, query.page);
    sendPage(
      reply,
      <AppFrame account={account} at="/app/shared">
        {page.items.length > 0 ? (
          <Cards games={page.items} />
        ) : (
          <Empty title="Nothing is shared with you">
            A Game appears here when its Creator adds @{account.username} as a member.
          </Empty>
        )}
        <Pager page={page} path="/app/shared" />
      </AppFrame>,
    );
  }

  @Get('reports')
  async filed(
    @Query() query: PageQuery,
    @CurrentAccount() account: Account,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const page = await readPage(query.page, (slice) => this.reports.allFiledBy(account.id, slice));
    const games = await this.policy.accessToEach(
      personOf(account),
      page.items.map(({ gameId }) => gameId),
    );
    await this.reports.markSeen(page.items);
    sendPage(
      reply,
      <AppFrame account={account} at="/app/reports">
        <PagedRows
          page={page}
          path="/app/reports"
          empty={
            <Empty title="You have sent no reports">
              Every play page has a Report button. Creators' answers appear here.
            </Empty>
          }
          row={({ gameId, status, description, creatorNote, hasNewAnswer, createdAt }) => (
            <div class="stack tight">
              <div>
                <ReportedGame access={games.get(gameId)} /> <span class="badge">{status}</span>{' '}
                {hasNewAnswer && <span class="mark">New answer</span>}
              </div>
              <p class="lines" dir="auto">
                {description}
              </p>
              {creatorNote && (
                <blockquote class="lines" dir="auto">
                  {creatorNote}
                </blockquote>
              )}
              <small>
                <Time at={createdAt} />
              </small>
            </div>
          )}
        />
      </AppFrame>,
    );
  }
}

function ReportedGame({ access }: { access: GameAccess | undefined }) {
  return access?.allows('see') ? (
    <GameLink game={access.game} />
  ) : (
    <>A Game that is no longer available</>
  );
}
