import type { ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';

export function requestOf(context: ExecutionContext): FastifyRequest {
  return context.switchToHttp().getRequest<FastifyRequest>();
}
