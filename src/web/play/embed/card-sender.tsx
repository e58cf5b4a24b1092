import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ImagesService } from '../../../modules/images/images.service.js';
import { PolicyService } from '../../../modules/policy/policy.service.js';
import { GUEST } from '../../../platform/actor.js';
import { Settings } from '../../../platform/config/settings.js';
import type { AppError } from '../../../platform/errors.js';
import { httpStatusOf } from '../../../platform/http/http-status.js';
import { assetUrl } from '../../asset-urls.js';
import { embedPolicy, sendPage } from '../../layout/send-page.js';
import { playPathFor } from '../page-paths.js';
import { EmbedLayout } from './embed-layout.js';
import { Poster } from './poster.js';

const NOTES: Partial<Record<string, string>> = {
  notBought: 'This Game is for sale on MiraDock.',
  noEmbeds: 'This Game plays only on MiraDock.',
  membersOnly: 'This Game is for its members, who can play it on MiraDock.',
  deadTestLink: 'This preview has ended. Ask for a new link.',
};

/** Answers for an embed that cannot play. A browser would not show the site's error page in a frame. */
@Injectable()
export class EmbedCardSender {
  constructor(
    private readonly settings: Settings,
    private readonly policy: PolicyService,
    private readonly images: ImagesService,
  ) {}

  async send(reply: FastifyReply, slug: string, here: string, refusal: AppError): Promise<void> {
    const access = await this.policy.accessTo(GUEST, { address: slug });
    const game = access?.allows('see') ? access.game : undefined;
    const title = game?.title ?? 'No Game to play here';
    const head = (
      <>
        <link rel="stylesheet" href={assetUrl('play.css')} />
        <meta name="robots" content="noindex" />
      </>
    );
    sendPage(
      reply.status(httpStatusOf(refusal)),
      <EmbedLayout title={title} head={head}>
        <main class="play">
          <Poster coverUrl={game ? await this.images.coverUrl(game) : null}>
            <h1 dir="auto">{title}</h1>
            <p>{NOTES[refusal.reason] ?? 'It may be private, or have been removed.'}</p>
            <a class="button" href={playPathFor(here)}>
              Open on MiraDock
            </a>
          </Poster>
        </main>
      </EmbedLayout>,
      { 'content-security-policy': embedPolicy(this.settings.PUBLIC_URL) },
    );
  }
}
