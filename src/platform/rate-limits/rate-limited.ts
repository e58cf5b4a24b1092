import { AppError } from '../errors.js';

export interface LimitReached {
  /** What was counted, such as "Game HTML write". */
  subject: string;
  limit: number;
  window: 'minute' | 'hour' | 'day';
  resetAt: Date;
  now: Date;
  advice?: string;
}

export function rateLimited({
  subject,
  limit,
  window,
  resetAt,
  now,
  advice,
}: LimitReached): AppError {
  const seconds = Math.max(1, Math.ceil((resetAt.getTime() - now.getTime()) / 1000));
  const message = `${subject} limit reached: ${limit} per ${window}. Try again in ${seconds} s, at ${resetAt.toISOString()}.`;
  return new AppError('rate_limited', advice ? `${message} ${advice}` : message, {
    retry_after_seconds: seconds,
    limit,
    window,
    reset_at: resetAt.toISOString(),
  });
}
