import { SdkError } from '../sdk-error.js';

export function toJson(value: unknown, carrier: 'room' | 'match'): string {
  try {
    const json = JSON.stringify(value) as string | undefined;
    if (json !== undefined) return json;
  } catch {
    // It holds a cycle or a BigInt.
  }
  throw new SdkError('invalid_argument', `A ${carrier} carries only values that JSON can hold.`);
}

/** Invalid JSON becomes null, because another player's page can send any text. */
export function fromJson(json: string | null): unknown {
  try {
    return JSON.parse(json ?? 'null');
  } catch {
    return null;
  }
}
