import { GAME_URL, ORIGIN, OWN_ORIGIN, pathInGame } from './addresses.js';
import type { DriverTask, Spot } from './messages.js';

const MAX_TEXT_LENGTH = 400;

export interface StackFrame {
  url: string;
  /** From 0. */
  lineNumber: number;
}

/** The name under which a step's code runs, so that its errors can be told from the Game's. */
export const urlOfStep = (index: number) => `playtest-step-${index}`;

/** Text from the browser, cut short, and without the playtest's made-up addresses. */
export const cleanText = (text: string) =>
  text
    .slice(0, 2 * MAX_TEXT_LENGTH)
    .replace(GAME_URL, '')
    .replaceAll(`${ORIGIN}/`, '')
    .replaceAll(`${OWN_ORIGIN}/`, '')
    .slice(0, MAX_TEXT_LENGTH)
    .toWellFormed();

/** The frames of an error's `stack`. */
export const framesOf = (stack: string): StackFrame[] =>
  [...stack.matchAll(/([^\s(]+):(\d+):\d+\)?$/gm)].map(([, url = '', line]) => ({
    url,
    lineNumber: Number(line) - 1,
  }));

/** The innermost frame in the Game's own code, and not in the runtime or on a CDN. Failing that, the step. */
export function spotOf(
  { hasFiles, pagePath }: Pick<DriverTask, 'hasFiles' | 'pagePath'>,
  frames: StackFrame[] = [],
): Spot {
  const own = frames.flatMap(({ url, lineNumber }) => {
    const path = pathInGame(url);
    if (path === undefined) return [];
    return {
      file: hasFiles ? (path.includes('.') ? cleanText(path) : pagePath) : undefined,
      line: lineNumber < 0 ? undefined : lineNumber + 1,
    };
  });
  const [step] = frames.flatMap(({ url }) => /^playtest-step-(\d{1,3})$/.exec(url)?.[1] ?? []);
  // The runtime wraps some built-ins, and sits on the page's first line.
  const inGame = own.find(({ file, line = 0 }) => line > 1 || (hasFiles && file !== pagePath));
  return inGame ?? (step ? { step: Number(step) } : own[0]) ?? {};
}
