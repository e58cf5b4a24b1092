const BASE = 'https://local.invalid';

/** `next` as a path on this site, or undefined if following it would leave the site. */
export function localPath(next: string | undefined): string | undefined {
  const url = next?.startsWith('/') ? URL.parse(next, BASE) : null;
  // Dot segments can leave a path that starts with two slashes, which a browser reads as a host.
  if (url?.origin !== BASE || url.pathname.startsWith('//')) return undefined;
  return url.pathname + url.search;
}
