import { Controller, Get, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { EditorsService } from '../../modules/editors/editors.service.js';
import { GamesService } from '../../modules/games/games.service.js';
import { ImagesService } from '../../modules/images/images.service.js';
import { readableBy } from '../../modules/policy/rules.read-model.js';
import { HtmlQuotasService } from '../../modules/publishing/html-quotas.service.js';
import { ReviewService } from '../../modules/review/review.service.js';
import { personOf } from '../../platform/actor.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { readPage } from '../../platform/paging.js';
import { formatBytes } from '../../platform/text.js';
import { AppFrame } from '../layout/app-frame.js';
import { sendPage } from '../layout/send-page.js';
import { Cover } from '../parts/cover.js';
import { PagedRows } from '../parts/navigation.js';
import { Done, Empty } from '../parts/notices.js';
import { PageQuery } from '../parts/page.query.js';
import { Time } from '../parts/time.js';
import { gamePath } from './game-app.js';
import { Badges } from './game-frame.js';
import { Invitations } from './invitations.js';

@Controller('app')
@Allow('signed-in')
export class MyGamesController {
  constructor(
    private readonly games: GamesService,
    private readonly images: ImagesService,
    private readonly reviews: ReviewService,
    private readonly quotas: HtmlQuotasService,
    private readonly editors: EditorsService,
  ) {}

  @Get()
  async list(
    @Query() query: PageQuery,
    @CurrentAccount() account: Account,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const page = await readPage(query.page, async (slice) =>
      this.images.withCovers(await this.games.list(readableBy(personOf(account)), slice)),
    );
    const reviews = await this.reviews.byGame(page.items.map(({ id }) => id));
    const usage = await this.quotas.usageOf(account.id);
    const invitations = await this.editors.invitationsTo(personOf(account));
    sendPage(
      reply,
      <AppFrame
        account={account}
        at="/app"
        action={
          <a class="button" href="/app/games/new">
            Upload a Game
          </a>
        }
      >
        <Done query={query} />
        <Invitations invitations={invitations} />
        <div class="tiles">
          <Meter label="Storage" {...usage.storageBytes} format={formatBytes} />
          <Meter label="HTML writes, last hour" {...usage.writesThisHour} />
          <Meter label="HTML writes, last day" {...usage.writesThisDay} />
          {usage.editsThisDay.used > 0 && (
            <>
              <Meter label="Agents' edits, last hour" {...usage.editsThisHour} />
              <Meter label="Agents' edits, last day" {...usage.editsThisDay} />
            </>
          )}
        </div>
        <PagedRows
          page={page}
          path="/app"
          empty={
            <Empty title="You have no Games yet">
              <a href="/app/mcp">Connect an agent</a> and ask it for one, or upload an HTML file.
            </Empty>
          }
          row={(game) => (
            <a class="identity" href={gamePath(game)}>
              <Cover game={game} />
              <span>
                <strong>
                  <bdi>{game.title}</bdi>
                </strong>{' '}
                <Badges game={game} review={reviews.get(game.id)} account={account} />
                <small>
                  Changed <Time at={game.updatedAt} />
                </small>
              </span>
            </a>
          )}
        />
      </AppFrame>,
    );
  }
}

function Meter({
  label,
  used,
  limit,
  format = String,
}: {
  label: string;
  used: number;
  limit: number;
  format?: (value: number) => string;
}) {
  return (
    <div class="card">
      <small>{label}</small>
      <strong>{format(used)}</strong> <span class="muted">of {format(limit)}</span>
      <progress value={used} max={limit} aria-label={label} />
    </div>
  );
}
