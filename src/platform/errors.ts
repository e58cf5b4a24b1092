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

/** A problem that whoever ran the command can fix. It is printed without a stack trace. */
export class StartupError extends Error {}
