import type {} from '@fastify/static';
import { Controller, Get, Param, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Allow } from '../platform/http/allow.decorator.js';

@Controller('assets')
export class AssetsController {
  @Get(':file(^\\w[\\w.-]*$)')
  @Allow('anyone-alike')
  send(@Param('file') file: string, @Res() reply: FastifyReply): void {
    void reply.sendFile(file);
  }
}
