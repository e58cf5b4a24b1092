import { Controller, Get, Query, Res } from '@nestjs/common';
import { Transform } from 'class-transformer';
import { IsOptional, IsString, Min } from 'class-validator';
import type { FastifyReply } from 'fastify';
import { IMAGE_SIZES } from '../../../modules/images/image.entity.js';
import { ImagesService } from '../../../modules/images/images.service.js';
import { isEmbeddable } from '../../../modules/plays/access/play.js';
import { GameLinksService } from '../../../modules/plays/game-links.service.js';
import { PolicyErrors } from '../../../modules/policy/policy.errors.js';
import { PolicyService } from '../../../modules/policy/policy.service.js';
import { GUEST } from '../../../platform/actor.js';
import { Settings } from '../../../platform/config/settings.js';
import { Allow } from '../../../platform/http/allow.decorator.js';
import { sharedParamsIn, withEntries } from '../page-paths.js';
import { embedCode, embedSize, type Size } from './embed-code.js';

const GAME_PATH = /^\/(?:play|embed)\/([\w-]+)\/?$/;

/** Some consumers send 0, or nothing, for no limit. */
const AsLimit = Transform(({ value }) =>
  value === '' || value === '0' ? undefined : Math.floor(Number(value)),
);
const LIMIT_RULE = { message: '$property must be a number of pixels.' };

class OembedQuery {
  @IsString({ message: "Give a Game's play page as ?url=." })
  url!: string;

  @IsOptional()
  format?: unknown;

  @AsLimit
  @IsOptional()
  @Min(1, LIMIT_RULE)
  maxwidth?: number;

  @AsLimit
  @IsOptional()
  @Min(1, LIMIT_RULE)
  maxheight?: number;
}

/** Turns a play page's URL into an embed, as https://oembed.com describes. The statuses are that protocol's. */
@Controller('oembed')
@Allow('anyone-alike')
export class OembedController {
  constructor(
    private readonly settings: Settings,
    private readonly policy: PolicyService,
    private readonly links: GameLinksService,
    private readonly images: ImagesService,
  ) {}

  @Get()
  async describe(
    @Query() { url, format, maxwidth, maxheight }: OembedQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    if (format && format !== 'json') {
      reply.status(501);
      return { code: 'validation_error', message: 'Only format=json is offered.' };
    }
    const { PUBLIC_URL } = this.settings;
    const page = URL.parse(url.trim());
    const address = page?.host === new URL(PUBLIC_URL).host && GAME_PATH.exec(page.pathname)?.[1];
    const access = address ? await this.policy.accessTo(GUEST, { address }) : undefined;
    if (!page || !access || access.denial('see') === 'hidden') throw PolicyErrors.noSuchGame();
    if (!isEmbeddable(access)) {
      reply.status(401);
      return {
        code: 'forbidden',
        message: 'This Game cannot be embedded. Link to its play page instead.',
      };
    }

    const { game, owner } = access;
    const limit = { width: maxwidth, height: maxheight };
    const size = embedSize(game, limit);
    const embedUrl = withEntries(this.links.embedUrl(game), sharedParamsIn(page.searchParams));
    return {
      version: '1.0',
      type: 'rich',
      title: game.title,
      author_name: owner.displayName,
      provider_name: 'MiraDock',
      provider_url: PUBLIC_URL,
      html: embedCode(game, embedUrl, size),
      ...size,
      ...(await this.thumbnailOf(game.id, limit)),
    };
  }

  /** The limits hold for the thumbnail too. */
  private async thumbnailOf(gameId: string, limit: Partial<Size>) {
    const { width, height } = IMAGE_SIZES.small;
    if (width > (limit.width ?? width) || height > (limit.height ?? height)) return {};
    const { thumbnailUrl } = this.images.describe(await this.images.current(gameId));
    return thumbnailUrl
      ? { thumbnail_url: thumbnailUrl, thumbnail_width: width, thumbnail_height: height }
      : {};
  }
}
