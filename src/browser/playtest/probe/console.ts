import { wrap } from '../../runtime/patch.js';
import { inspect, toPlain } from '../plain-value.js';

const MAX_LINE_LENGTH = 400;

export function textOf(value: unknown): string {
  const plain = toPlain(value, MAX_LINE_LENGTH);
  return typeof plain === 'string' ? plain : inspect(plain);
}

/** Fills in `%s` and the like, as a console does. `%c` is a style, and is dropped. */
function format([first, ...rest]: unknown[]): string {
  const start =
    typeof first === 'string'
      ? textOf(first).replace(/%[cdfioOs]/g, (mark) => {
          if (rest.length === 0) return mark;
          const value = rest.shift();
          return mark === '%c' ? '' : textOf(value);
        })
      : textOf(first);
  return [start, ...rest.slice(0, 10).map(textOf)].join(' ');
}

/** The debugging protocol would show only an object's first few fields, and none that are nested. */
export function showLoggedObjects(): void {
  for (const level of ['log', 'info', 'debug', 'warn', 'error', 'dir', 'table'] as const)
    wrap(console, level, (call, args) => (args.length > 0 ? call(format(args)) : undefined));
}
