import { SdkError } from '../../sdk-error.js';

/** Checks an achievement's key, which comes from the Game. */
export function keyOf(given: unknown): string {
  if (typeof given === 'string' && /^[a-z0-9_-]{1,64}$/.test(given)) return given;
  throw new SdkError(
    'invalid_argument',
    "An achievement's key is a string of 1 to 64 lower-case letters, digits, _ and -.",
  );
}
