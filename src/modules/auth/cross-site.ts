import type { IncomingHttpHeaders } from 'node:http';

/**
 * CSRF protection without tokens: browsers say where a request comes from, and a page cannot forge
 * it. A Game's sandbox has the origin `null`, so it fails this too.
 */
export function isFromOwnPages(headers: IncomingHttpHeaders, publicUrl: string): boolean {
  const { origin, host, cookie, 'sec-fetch-site': site } = headers;
  if (origin === 'null') return false;
  if (site !== undefined) return site === 'same-origin';
  // Over plain HTTP, browsers send only Origin.
  if (origin !== undefined) return origin === publicUrl || origin === `http://${host ?? ''}`;
  // Not a browser, so harmless unless it somehow carries a browser's cookies.
  return cookie === undefined;
}

/**
 * A site that puts an embed in a sandbox gives it the origin `null`. Without a cookie, its calls can do
 * only what their ticket allows.
 */
export const mayBeSandboxedEmbed = ({ origin, cookie }: IncomingHttpHeaders) =>
  origin === 'null' && cookie === undefined;
