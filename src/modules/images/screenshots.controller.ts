import { Controller, Get, Header, Param, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Allow } from '../../platform/http/allow.decorator.js';
import { ScreenshotsService } from './screenshots.service.js';

/** The secret in the URL is the only credential. Logs and metrics name the route, and never the URL. */
@Controller('screenshots')
@Allow('signed-request')
export class ScreenshotsController {
  constructor(private readonly screenshots: ScreenshotsService) {}

  @Get(':file')
  @Header('cache-control', 'no-store')
  @Header('x-content-type-options', 'nosniff')
  @Header('x-robots-tag', 'noindex')
  async send(@Param('file') file: string, @Res() reply: FastifyReply): Promise<void> {
    const jpeg = await this.screenshots.read(file.replace(/\.jpg$/, ''));
    void reply.type('image/jpeg').send(jpeg);
  }
}
