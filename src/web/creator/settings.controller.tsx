import { Body, Get, Post, Query, Res } from '@nestjs/common';
import { IsString } from 'class-validator';
import type { FastifyReply } from 'fastify';
import { DeletionService } from '../../modules/deletion/deletion.service.js';
import { EditorsService } from '../../modules/editors/editors.service.js';
import { ImagesService } from '../../modules/images/images.service.js';
import { PublishingService } from '../../modules/publishing/publishing.service.js';
import { BuyersService } from '../../modules/store/ledger/buyers.service.js';
import { Settings } from '../../platform/config/settings.js';
import { sendPage } from '../layout/send-page.js';
import { withOutcome } from '../parts/notices.js';
import { PageQuery } from '../parts/page.query.js';
import { GameApp, OwnGame } from './game-app.js';
import type { GameView } from './game-app.js';
import { changesIn, SettingsForm } from './game-forms.js';
import { SettingsPage } from './settings.page.js';

const SAVED_WITH_REVIEW = { pending: 'savedInReview', rejected: 'savedStillRejected' } as const;

class DeletionForm {
  @IsString()
  slug!: string;
}

@GameApp()
export class GameSettingsController {
  constructor(
    private readonly settings: Settings,
    private readonly publishing: PublishingService,
    private readonly deletion: DeletionService,
    private readonly buyers: BuyersService,
    private readonly images: ImagesService,
    private readonly editors: EditorsService,
  ) {}

  @Get('settings')
  async show(
    @OwnGame() view: GameView,
    @Query() query: PageQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const buyers = await this.buyers.count(view.game.id);
    const cover = {
      hasUpload: await this.images.hasUpload(view.game.id),
      maxBytes: this.settings.LIMIT_IMAGE_BYTES,
    };
    sendPage(reply, <SettingsPage view={view} query={query} buyers={buyers} cover={cover} />);
  }

  @Post('settings')
  async save(
    @OwnGame() view: GameView,
    @Body() form: SettingsForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { review } = await this.publishing.update(view.target[0], changesIn(form, view));
    const outcome = review ? SAVED_WITH_REVIEW[review.status] : 'saved';
    void reply.redirect(withOutcome(`${view.path}/settings`, outcome), 303);
  }

  @Post('leave')
  async leave(@OwnGame() { target, account }: GameView, @Res() reply: FastifyReply): Promise<void> {
    await this.editors.remove(...target, account.username);
    void reply.redirect(withOutcome('/app', 'removed'), 303);
  }

  @Post('delete')
  async delete(
    @OwnGame() view: GameView,
    @Body() { slug }: DeletionForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.deletion.deleteGame(...view.target, slug);
    void reply.redirect(withOutcome('/app', 'deleted'), 303);
  }
}
