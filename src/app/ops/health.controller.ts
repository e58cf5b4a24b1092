import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Allow } from '../../platform/http/allow.decorator.js';
import { Readiness } from './readiness.js';

@Controller()
@Allow('anyone-alike')
export class HealthController {
  constructor(private readonly readiness: Readiness) {}

  @Get('healthz')
  alive() {
    return { status: 'ok' };
  }

  @Get('readyz')
  async ready(@Res() reply: FastifyReply): Promise<void> {
    const { httpStatus, status } = await this.readiness.check();
    void reply.status(httpStatus).send({ status });
  }
}
