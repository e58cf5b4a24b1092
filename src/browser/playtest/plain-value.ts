import { Element, iterator, Number } from './natives.js';

const MAX_DEPTH = 12;
/** Stands where something was left out. */
const MORE = '…';

export function describeElement(element: Element): string {
  const text = element.textContent.trim().replace(/\s+/g, ' ');
  const name = `<${element.localName}${element.id && `#${element.id.slice(0, 40)}`}>`;
  return text ? `${name} "${text.length > 40 ? text.slice(0, 40) + MORE : text}"` : name;
}

/** What JSON would lose, as text. Undefined for anything else. */
function textFor(value: unknown): string | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : String(value);
  if (typeof value === 'bigint' || typeof value === 'symbol') return value.toString();
  if (typeof value === 'function') return `[function ${value.name}]`;
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (value instanceof RegExp) return value.toString();
  return value instanceof Element ? describeElement(value) : undefined;
}

const isList = (value: object): value is Iterable<unknown> => iterator in value;

/**
 * Any value as one that JSON can hold, in about `limit` characters. The work is bounded too, since
 * a Game may log its whole world on each frame.
 */
export function toPlain(root: unknown, limit: number): unknown {
  let left = limit;
  const within: object[] = [];

  function convert(given: unknown): unknown {
    const value = textFor(given) ?? given;
    if (typeof value === 'string') {
      const room = Math.max(0, left);
      left -= value.length + 2;
      return value.length > room ? value.slice(0, room) + MORE : value;
    }
    if (typeof value !== 'object' || value === null) {
      left -= String(value).length;
      return value;
    }
    if (within.includes(value)) return convert('[circular]');
    if (within.length >= MAX_DEPTH) return convert(MORE);
    left -= 2;
    within.push(value);
    const { toJSON } = value as { toJSON?: unknown };
    const plain =
      typeof toJSON === 'function'
        ? guarded(() => toJSON.call(value))
        : isList(value)
          ? convertList(value)
          : convertFields(value);
    within.pop();
    return plain;
  }

  /** A getter may throw, as those of another origin's window do. */
  function guarded(read: () => unknown): unknown {
    const depth = within.length;
    try {
      return convert(read());
    } catch {
      within.length = depth;
      return convert('[unreadable]');
    }
  }

  function convertList(list: Iterable<unknown>): unknown[] {
    const items = [];
    for (const item of list) {
      if (left-- <= 0) return [...items, MORE];
      items.push(guarded(() => item));
    }
    return items;
  }

  function convertFields(object: object): object {
    const fields = [];
    for (const key of Object.keys(object)) {
      if ((left -= key.length + 4) <= 0)
        return Object.fromEntries([...fields, [MORE, MORE]]) as object;
      fields.push([key, guarded(() => Reflect.get(object, key))]);
    }
    return Object.fromEntries(fields) as object;
  }

  return guarded(() => root);
}

const { stringify } = JSON;

export const jsonOf = (value: unknown, limit: number) => stringify(toPlain(value, limit) ?? null);

/** A plain value as a console shows it, with no quotation marks around keys. */
export function inspect(plain: unknown): string {
  if (Array.isArray(plain)) return `[${plain.map(inspect).join(', ')}]`;
  if (typeof plain === 'string') return `'${plain}'`;
  if (typeof plain !== 'object' || plain === null) return String(plain);
  const fields = Object.entries(plain).map(([key, value]) => `${key}: ${inspect(value)}`);
  return `{${fields.join(', ')}}`;
}
