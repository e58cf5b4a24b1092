import type { FastifyReply } from 'fastify';
import { AppError } from '../../platform/errors.js';
import { httpStatusOf } from '../../platform/http/http-status.js';

/** Runs a form's `work`. A refusal goes to `show`, so that the person keeps what they typed. */
export async function orShowAgain(
  reply: FastifyReply,
  work: () => Promise<unknown>,
  show: (refusal: AppError) => Promise<void> | void,
): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    reply.status(httpStatusOf(error));
    await show(error);
  }
}
