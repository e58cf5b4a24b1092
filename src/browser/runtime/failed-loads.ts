import { pathInFolder } from '../game-folder.js';
import type { HostLink } from './host-link.js';
import { FILES_ROOT, ownUrlOf } from './own-files.js';
import { wrap } from './patch.js';
import { isExtension, placeOf } from './places.js';
import type { Place } from './places.js';

const { Element } = window;

/** Tells the host page of files that the Game does not have, and of requests that the sandbox blocks. */
export function forwardFailedLoads(host: HostLink): void {
  const sendIfOwn = (address: unknown, place?: Place) => {
    const url = ownUrlOf(address);
    if (!url) return false;
    const message = pathInFolder(url.pathname);
    host.send({ type: 'play-error', error: { kind: 'missing_file', message, ...place } });
    return true;
  };

  // A Game of one file may load nothing from its own host, so for it a missing file shows here.
  window.addEventListener('securitypolicyviolation', (event) => {
    const { blockedURI, sourceFile, lineNumber, columnNumber } = event;
    if (!/^(http|ws)s?:/.test(blockedURI) || isExtension(sourceFile)) return;
    const place = placeOf(sourceFile, lineNumber, columnNumber);
    if (sendIfOwn(blockedURI, place)) return;
    // A query can hold anything about the player.
    const message = blockedURI.replace(/[?#].*/s, '');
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
  wrap(window, 'fetch', (call, args) =>
    (call(...args) as Promise<Response>).then((response) => {
      if (response.status === 404) sendIfOwn(response.url);
      return response;
    }),
  );
  wrap(XMLHttpRequest.prototype, 'send', (call, args, request) => {
    request.addEventListener(
      'load',
      () => request.status === 404 && sendIfOwn(request.responseURL),
      { once: true },
    );
    return call(...args);
  });
}
