import { Body, Get, Post, Query, Res } from '@nestjs/common';
import { IsIn } from 'class-validator';
import type { FastifyReply } from 'fastify';
import { EditorsService } from '../../modules/editors/editors.service.js';
import { GameLinksService } from '../../modules/plays/game-links.service.js';
import { SharingService } from '../../modules/sharing/sharing.service.js';
import { sendPage } from '../layout/send-page.js';
import { withOutcome } from '../parts/notices.js';
import { PageQuery } from '../parts/page.query.js';
import { GameApp, OwnerOnly, OwnGame } from './game-app.js';
import type { GameView } from './game-app.js';
import { SharingPage } from './sharing.page.js';
import { UsernameForm } from './username.form.js';

/** One switch at a time, so that a stale page cannot undo a change to the other. */
class SwitchForm {
  @IsIn(['embed', 'remix'])
  what!: 'embed' | 'remix';

  @IsIn(['on', 'off'])
  to!: 'on' | 'off';
}

@GameApp('sharing')
@OwnerOnly()
export class SharingController {
  constructor(
    private readonly sharing: SharingService,
    private readonly editors: EditorsService,
    private readonly links: GameLinksService,
  ) {}

  @Get()
  async show(
    @OwnGame() view: GameView,
    @Query() query: PageQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { editors } = await this.editors.teamOf(...view.target);
    const embedUrl = this.links.embedUrl(view.game);
    sendPage(
      reply,
      <SharingPage view={view} query={query} editors={editors} embedUrl={embedUrl} />,
    );
  }

  @Post()
  async switch(
    @OwnGame() { target, path }: GameView,
    @Body() { what, to }: SwitchForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.sharing.set(...target, { [what]: to === 'on' });
    void reply.redirect(withOutcome(`${path}/sharing`, 'saved'), 303);
  }

  @Post('editors')
  async invite(
    @OwnGame() { target, path }: GameView,
    @Body() { username }: UsernameForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.editors.invite(...target, username);
    void reply.redirect(withOutcome(`${path}/sharing`, 'invited'), 303);
  }

  @Post('editors/remove')
  async remove(
    @OwnGame() { target, path }: GameView,
    @Body() { username }: UsernameForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.editors.remove(...target, username);
    void reply.redirect(withOutcome(`${path}/sharing`, 'removed'), 303);
  }
}
