import { pathInFolder } from '../game-folder.js';
import type { PlayError } from '../observed-play.js';
import { FILES_ROOT } from './own-files.js';

export type Place = Pick<PlayError, 'file' | 'line' | 'column'>;

const STACK_FRAME = /(https?:\/\/[^\s)]+?):(\d+):(\d+)/g;

const { URL } = window;

/** Where in the Game's own code a script's URL and position are. Empty for other code, such as a CDN's. */
export function placeOf(url = '', line?: number, column?: number): Place {
  if (!url.startsWith(`${location.origin}/`)) return {};
  const path = pathInFolder(new URL(url).pathname);
  return { file: FILES_ROOT !== undefined && path.includes('.') ? path : undefined, line, column };
}

/** The runtime wraps some built-ins, and sits on the page's first line. So that line may not be the Game's. */
export const isSurelyInGame = ({ file, line = 1 }: Place) => file !== undefined || line > 1;

/** The places in a stack that are in the Game's page or files, innermost first. */
export const placesIn = ({ stack }: Error): Place[] =>
  [...(stack ?? '').matchAll(STACK_FRAME)]
    .map(([, url, line, column]) => placeOf(url, Number(line), Number(column)))
    .filter(({ line }) => line);

/** What a browser's extension does to the page is not the Game's fault. */
export const isExtension = (url = '') => /^[\w-]*extension\b|^webkit-masked-url/.test(url);
