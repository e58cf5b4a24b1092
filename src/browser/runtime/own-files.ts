import { inRoot } from '../game-folder.js';
import { wrap, wrapProperty } from './patch.js';

/** The path under which this version's files are. Undefined for a Game of one file. */
export const FILES_ROOT = document.querySelector('base')?.dataset.root;

export const hasOpaqueOrigin = window.origin === 'null';

const { URL, Request, Element } = window;

/** The absolute URL, if it is on the Game's host. */
export function ownUrlOf(address: unknown): URL | undefined {
  const text = address instanceof Request ? address.url : String(address);
  // Checked before parsing, because these URLs can be megabytes long.
  if (!text || /^(data:|blob:|#)/.test(text)) return undefined;
  try {
    const url = new URL(text, document.baseURI);
    return url.host === location.host ? url : undefined;
  } catch {
    return undefined;
  }
}

/** Sends a URL that went past the page's base, such as `/assets/hero.png`, to this version's files. */
function rooted<Address>(address: Address): Address | string {
  const url = ownUrlOf(address);
  const moved = url && inRoot(url, FILES_ROOT ?? '/');
  return moved && moved !== url.href ? moved : address;
}

function rootedSource(address: unknown, element: object): unknown {
  // With an opaque origin, a picture that is loaded without CORS cannot be read or used in WebGL,
  // and such a script's errors are hidden.
  const needsCors =
    element instanceof HTMLImageElement ||
    element instanceof HTMLMediaElement ||
    element instanceof HTMLScriptElement;
  if (hasOpaqueOrigin && needsCors && ownUrlOf(address)) element.crossOrigin ??= 'anonymous';
  return rooted(address);
}

/** Makes URLs from the root work, as Vite and other bundlers write them by default. */
export function linkOwnFiles(): void {
  if (!FILES_ROOT) return;
  wrap(window, 'fetch', (call, [input, ...rest]) => {
    const url = rooted(input);
    return call(
      input instanceof Request && url !== input ? new Request(url as string, input) : url,
      ...rest,
    );
  });
  wrap(XMLHttpRequest.prototype, 'open', (call, [method, url, ...rest]) =>
    call(method, rooted(url), ...rest),
  );
  for (const name of ['Worker', 'Audio'] as const)
    wrap(window, name, (call, args) => call(...args.slice(0, 1).map(rooted), ...args.slice(1)));

  // Missing over plain HTTP.
  if ('Worklet' in window)
    wrap(Worklet.prototype, 'addModule', (call, [url, ...rest]) => call(rooted(url), ...rest));

  for (const { prototype } of [
    HTMLImageElement,
    HTMLMediaElement,
    HTMLSourceElement,
    HTMLScriptElement,
  ])
    wrapProperty(prototype, 'src', { set: rootedSource });
  wrapProperty(HTMLLinkElement.prototype, 'href', { set: rooted });
  wrap(Element.prototype, 'setAttribute', (call, args, element) =>
    args[0] === 'src' ? call('src', rootedSource(args[1], element)) : call(...args),
  );

  // Markup from `innerHTML` passes through none of the above, so it is tried again.
  window.addEventListener(
    'error',
    (event) => {
      const { target } = event;
      if (!(target instanceof HTMLImageElement || target instanceof HTMLMediaElement)) return;
      if (rooted(target.src) === target.src) return;
      event.stopImmediatePropagation();
      target.src = rooted(target.src);
    },
    { capture: true },
  );
}
