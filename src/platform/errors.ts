export const ERROR_CODES = [
  'unauthorized',
  'forbidden',
  'permission_denied',
  'not_found',
  'page_exists',
  'validation_error',
  'storage_limit_exceeded',
  'rate_limited',
  'bad_request',
  'internal',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/**
 * An expected refusal. Its message and details reach the caller, so the message names the cause
 * and the fix. Anything else that is thrown is logged, and reaches the caller as `internal`.
 */
export class AppError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

/** The server cannot take the request now, through no fault of the caller. HTTP says 503. */
export class Unavailable extends AppError {
  constructor(code: 'rate_limited' | 'internal', cause: string) {
    super(code, `${cause} Try again in 2 seconds.`, { retry_after_seconds: 2 });
  }
}

export const overloaded = () =>
  new Unavailable('rate_limited', 'The server is busy, and has not acted on this request.');

/** A problem that whoever ran the command can fix. It is printed without a stack trace. */
export class StartupError extends Error {}
