import type { PlayConfig } from '../play-config.js';

export const isUnderLocalhost = (url: URL) => url.hostname.endsWith('.localhost');

/** Where the Game's frame starts: on its own origin, or else in its folder on the site. */
export function gameUrlOf({ documentPath, gameOrigin }: PlayConfig): URL {
  // A frame inherits the sandbox that another site has put an embed in, and only the folder suits that.
  if (window.origin === 'null') return new URL(documentPath, location.origin);
  const url = new URL(documentPath, gameOrigin ?? location.origin);
  if (!isUnderLocalhost(url) || !gameOrigin) return url;
  // A phone that reaches a developer's machine by its address has a localhost of its own.
  if (!/^(localhost|127\.0\.0\.1)$/.test(location.hostname))
    return new URL(documentPath, location.origin);
  // A container or a tunnel may show the server on another port.
  url.port = location.port;
  return url;
}
