import type { ParamPrefix } from './play-config.js';
import { SdkError } from './sdk-error.js';

const PREFIX: ParamPrefix = 'p.';

const NAME = /^[\w-]{1,32}$/;
const MAX_TEXT_LENGTH = 280;
const MAX_PARAMS = 20;
/** Chat apps and proxies cut longer links. */
const MAX_QUERY_LENGTH = 1500;

const invalid = (message: string) => new SdkError('invalid_argument', message);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === '[object Object]';

function queryOf(params: unknown): string {
  if (!isRecord(params)) throw invalid('params must be an object, such as { level: 3 }.');
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== null);
  if (given.length > MAX_PARAMS) throw invalid(`A link holds at most ${MAX_PARAMS} params.`);
  const query = new URLSearchParams();
  for (const [name, value] of given) {
    if (!NAME.test(name)) throw invalid("A param's name must be 1 to 32 letters, digits, _ or -.");
    if (!['string', 'number', 'boolean'].includes(typeof value))
      throw invalid(`The param ${name} must be a string, a number or a boolean.`);
    query.set(PREFIX + name, String(value).slice(0, MAX_QUERY_LENGTH));
  }
  const encoded = query.toString();
  if (encoded.length <= MAX_QUERY_LENGTH) return encoded;
  throw invalid(`params must take at most ${MAX_QUERY_LENGTH} characters in the link.`);
}

/** Checks the argument of `MiraDock.share`. */
export function readShare([given]: unknown[]): { text: string; query: string } {
  const share = given ?? {};
  if (!isRecord(share)) throw invalid('Call MiraDock.share({ text, params }). Both are optional.');
  const text = share.text ?? '';
  if (typeof text !== 'string' || text.length > MAX_TEXT_LENGTH)
    throw invalid(`text must be a string of at most ${MAX_TEXT_LENGTH} characters.`);
  return { text: text.trim(), query: queryOf(share.params ?? {}) };
}

/** What a link holds for the Game. Anybody can write a link, so what is past the limits is left out. */
export function paramsIn(search: string): Record<string, string> {
  let length = 0;
  const entries = [...new URLSearchParams(search)]
    .filter(([name]) => name.startsWith(PREFIX))
    .map(([name, value]) => [name.slice(PREFIX.length), value] as const)
    .filter(([name, value]) => NAME.test(name) && (length += value.length) <= MAX_QUERY_LENGTH);
  return Object.fromEntries(entries.slice(0, MAX_PARAMS));
}
