import type {} from '@fastify/static';
import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Allow } from '../platform/http/allow.decorator.js';
import { isFingerprinted } from './asset-urls.js';

@Controller('assets')
export class AssetsController {
  @Get(':file(^\\w[\\w.-]*$)')
  @Allow('anyone-alike')
  send(
    @Param('file') file: string,
    @Query('v') version: unknown,
    @Res() reply: FastifyReply,
  ): void {
    const caching = isFingerprinted(file, version)
      ? 'public, max-age=31536000, immutable'
      : 'no-cache';
    // To an embed in another site's sandbox, its own scripts are another origin's.
    void reply
      .header('access-control-allow-origin', '*')
      .header('cache-control', caching)
      .sendFile(file);
  }
}
