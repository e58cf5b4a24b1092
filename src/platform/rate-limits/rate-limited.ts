import { DAY, HOUR, MINUTE } from '../clock.js';
import { AppError } from '../errors.js';

export const WINDOW_MS = { minute: MINUTE, hour: HOUR, day: DAY };

export interface LimitReached {
  /** What was counted, such as "Game HTML write". */
  subject: string;
  limit: number;
  window: keyof typeof WINDOW_MS;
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
