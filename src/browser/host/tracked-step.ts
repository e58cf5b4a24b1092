import { SdkError } from '../sdk-error.js';

const MAX_NAME_LENGTH = 40;

/** Checks the arguments of `MiraDock.track`. A value that is text is a part of the name. */
export function stepOf([name, value]: unknown[]): [name: string, value: number | null] {
  const whole = typeof name === 'string' && typeof value === 'string' ? `${name} ${value}` : name;
  const tidy = typeof whole === 'string' ? whole.normalize().replace(/\s+/g, ' ').trim() : '';
  const number = typeof value === 'string' ? null : (value ?? null);
  const isNumber = typeof number === 'number' && Math.abs(number) <= Number.MAX_SAFE_INTEGER;
  if (tidy && tidy.length <= MAX_NAME_LENGTH && (number === null || isNumber))
    return [tidy, number];
  throw new SdkError(
    'invalid_argument',
    `MiraDock.track takes a name of up to ${MAX_NAME_LENGTH} characters, and optionally a number.`,
  );
}
