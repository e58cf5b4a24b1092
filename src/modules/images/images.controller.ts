import { Controller, Get, Param, Res } from '@nestjs/common';
import { isUUID } from 'class-validator';
import type { FastifyReply } from 'fastify';
import { AppError } from '../../platform/errors.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { imageFile, ImagesService } from './images.service.js';

@Controller('images')
export class ImagesController {
  constructor(private readonly images: ImagesService) {}

  /** Link previews fetch it with no cookie, so the random id is what keeps a draft's private. */
  @Get(':id/:file')
  @Allow('anyone-alike')
  async send(
    @Param('id') id: string,
    @Param('file') file: string,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const size = (['large', 'small'] as const).find((name) => imageFile(name) === file);
    const bytes = size && isUUID(id) ? await this.images.read(id, size) : null;
    if (!bytes) {
      throw new AppError(
        'not_found',
        "There is no such image. get_game has the current one's URL.",
      );
    }
    void reply
      .headers({
        'content-type': 'image/webp',
        'cache-control': 'public, max-age=31536000, immutable',
        'x-content-type-options': 'nosniff',
      })
      .send(bytes);
  }
}
