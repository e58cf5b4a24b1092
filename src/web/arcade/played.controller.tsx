import {
  Controller,
  Get,
  Param,
  ParseUUIDPipe,
  Post,
  Query,
  Redirect,
  Res,
  UseGuards,
} from '@nestjs/common';
import { Matches } from 'class-validator';
import type { FastifyReply } from 'fastify';
import { renderToString } from 'preact-render-to-string';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import type { Card } from '../../modules/catalogue/catalogue.service.js';
import { SHELF_LENGTH, ShelvesService } from '../../modules/catalogue/shelves.service.js';
import { LastPlaysService } from '../../modules/plays/activity/last-plays.service.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { Throttled } from '../../platform/rate-limits/throttled.js';
import { sendHtml } from '../layout/send-page.js';
import { PlayedCards } from './continue-playing.js';

const UUID = String.raw`[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}`;

/** The list that a guest's browser keeps. An entry may end in the time of the play. */
class PlayedQuery {
  @Matches(new RegExp(`^(${UUID}_${UUID}(_\\d{1,13})?(,|$)){1,${SHELF_LENGTH}}$`), {
    message: `Give up to ${SHELF_LENGTH} Games as GAME_VERSION, by their ids, with commas between them.`,
  })
  games!: string;
}

const playedIn = ({ games }: PlayedQuery) =>
  games
    .split(',')
    .filter(Boolean)
    .map((pair) => {
      const [gameId = '', versionId = '', time] = pair.split('_');
      return { gameId, versionId, playedAt: time ? new Date(Number(time)) : undefined };
    });

const AdoptionLimit = Throttled({
  subject: 'List of played Games',
  limit: 'LIMIT_PLAYS_PER_MINUTE',
  window: 'minute',
});

function sendCards(reply: FastifyReply, games: Card[]): void {
  sendHtml(reply, renderToString(<PlayedCards games={games} />), { 'x-robots-tag': 'noindex' });
}

/** What the home page's "Continue playing" calls. */
@Controller()
export class PlayedController {
  constructor(
    private readonly shelves: ShelvesService,
    private readonly lastPlays: LastPlaysService,
  ) {}

  @Get('played')
  @Allow('anyone-alike')
  async ofGuest(@Query() query: PlayedQuery, @Res() reply: FastifyReply): Promise<void> {
    sendCards(reply, await this.shelves.playedByGuest(playedIn(query)));
  }

  @Post('api/played')
  @Allow('signed-in')
  @UseGuards(AdoptionLimit)
  async adopt(
    @Query() query: PlayedQuery,
    @CurrentAccount() account: Account,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.shelves.adoptFromGuest(account.id, playedIn(query));
    sendCards(reply, await this.shelves.playedBy(account.id));
  }

  @Post('app/played/:id/remove')
  @Allow('signed-in')
  @Redirect('/', 303)
  async remove(
    @Param('id', ParseUUIDPipe) gameId: string,
    @CurrentAccount() account: Account,
  ): Promise<void> {
    await this.lastPlays.remove(account.id, gameId);
  }
}
