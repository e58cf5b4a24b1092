import { pathInFolder } from '../game-folder.js';
import type { HostLink } from './host-link.js';
import { FILES_ROOT, ownUrlOf } from './own-files.js';
import { wrap } from './patch.js';
import { isExtension, isSurelyInGame, placeOf, placesIn } from './places.js';
import type { Place } from './places.js';

const { Element, Request } = window;

const MAX_CALLERS = 50;

/** A query can hold anything about the player. */
const withoutQuery = (url: string) => url.replace(/[?#].*/s, '');

/** Tells the host page of files that the Game does not have, and of requests that the sandbox blocks. */
export function forwardFailedLoads(host: HostLink): void {
  const sendIfOwn = (address: unknown, place?: Place) => {
    const url = ownUrlOf(address);
    if (!url) return false;
    const message = pathInFolder(url.pathname);
    host.send({ type: 'play-error', error: { kind: 'missing_file', message, ...place } });
    return true;
  };

  // The browser blames a blocked request on the innermost script, which may be a wrapper of the runtime's.
  const callers = new Map<string, Place | undefined>();
  const noteCaller = (address: unknown) => {
    const url = address instanceof Request ? address.url : String(address);
    if (callers.size < MAX_CALLERS && /^https?:/.test(url) && !ownUrlOf(url))
      callers.set(withoutQuery(url), placesIn(new Error()).find(isSurelyInGame));
  };

  // A Game of one file may load nothing from its own host, so for it a missing file shows here.
  window.addEventListener('securitypolicyviolation', (event) => {
    const { blockedURI, sourceFile, lineNumber, columnNumber } = event;
    if (!/^(http|ws)s?:/.test(blockedURI) || isExtension(sourceFile)) return;
    const message = withoutQuery(blockedURI);
    const blamed = placeOf(sourceFile, lineNumber, columnNumber);
    const place = isSurelyInGame(blamed) ? blamed : callers.get(message);
    if (sendIfOwn(blockedURI, place)) return;
    host.send({ type: 'play-error', error: { kind: 'blocked_request', message, ...place } });
  });
  if (!FILES_ROOT) return;

  // This covers what stylesheets load, but not every browser gives the status.
  new PerformanceObserver((list) => {
    for (const { name, responseStatus } of list.getEntries() as PerformanceResourceTiming[])
      if (responseStatus === 404) sendIfOwn(name);
  }).observe({ entryTypes: ['resource'] });
  window.addEventListener(
    'error',
    ({ target }) => {
      if (!(target instanceof Element) || !navigator.onLine) return;
      const { src, href } = target as { src?: string; href?: string };
      sendIfOwn(src ?? href ?? '');
    },
    { capture: true },
  );
  wrap(window, 'fetch', (call, args) => {
    noteCaller(args[0]);
    return (call(...args) as Promise<Response>).then((response) => {
      if (response.status === 404) sendIfOwn(response.url);
      return response;
    });
  });
  wrap(XMLHttpRequest.prototype, 'open', (call, args) => {
    noteCaller(args[1]);
    return call(...args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (call, args, request) => {
    request.addEventListener(
      'load',
      () => request.status === 404 && sendIfOwn(request.responseURL),
      { once: true },
    );
    return call(...args);
  });
}
