import { Catch, HttpException } from '@nestjs/common';
import type { ArgumentsHost, ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { AppError } from '../../platform/errors.js';
import { httpStatusOf } from '../../platform/http/http-status.js';
import { toAppError } from '../../platform/unexpected-error.js';
import { withNext } from '../layout/layout.js';
import { sendPage } from '../layout/send-page.js';
import { ErrorPage } from './error.page.js';

/** Answers every failure outside `/mcp`: with a page for a browser, and JSON for a program. */
@Catch()
export class HttpErrorFilter implements ExceptionFilter {
  catch(thrown: unknown, host: ArgumentsHost): void {
    const request = host.switchToHttp().getRequest<FastifyRequest>();
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const error = fromFramework(thrown) ?? toAppError(thrown, request.id);
    const { code, message, details } = error;
    const status = httpStatusOf(error);
    const next = request.method === 'GET' ? request.url : undefined;
    if (details.retry_after_seconds) reply.header('retry-after', details.retry_after_seconds);
    if (!request.headers.accept?.includes('text/html')) {
      void reply.status(status).send({ code, message, ...details });
    } else if (code === 'unauthorized') {
      void reply.redirect(withNext('/login', next), 303);
    } else {
      const page = (
        <ErrorPage
          status={status}
          message={message}
          account={request.account ?? null}
          next={next}
        />
      );
      sendPage(reply.status(status), page);
    }
  }
}

function fromFramework(thrown: unknown): AppError | undefined {
  if (!(thrown instanceof HttpException) || thrown.getStatus() >= 500) return undefined;
  if (thrown.getStatus() === 404)
    return new AppError('not_found', 'There is no page at this address. Check the link.');
  return new AppError(thrown.getStatus() === 403 ? 'forbidden' : 'bad_request', thrown.message);
}
