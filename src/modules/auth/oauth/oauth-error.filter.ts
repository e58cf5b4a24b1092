import { Catch } from '@nestjs/common';
import type { ArgumentsHost, ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { ErrorCode } from '../../../platform/errors.js';
import { httpStatusOf } from '../../../platform/http/http-status.js';
import { toAppError } from '../../../platform/unexpected-error.js';

const OAUTH_ERRORS: Partial<Record<ErrorCode, string>> = {
  rate_limited: 'temporarily_unavailable',
  internal: 'server_error',
};

/** Puts our own refusals in the shape that OAuth clients read. */
@Catch()
export class OauthErrorFilter implements ExceptionFilter {
  catch(thrown: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const error = toAppError(thrown, host.switchToHttp().getRequest<FastifyRequest>().id);
    const { code, message, details } = error;
    if (code === 'rate_limited') reply.header('retry-after', details.retry_after_seconds);
    void reply.status(httpStatusOf(error)).send({
      error: OAUTH_ERRORS[code] ?? 'invalid_request',
      error_description: message,
      ...details,
    });
  }
}
