import type { IncomingHttpHeaders } from 'node:http';
import type { Settings } from '../../../platform/config/settings.js';

// Each Game has a host under GAMES_DOMAIN, and another for its previews. Both name it by id, so a
// new slug keeps what the browser has stored. Embeds have two more hosts, and a folder of their own.
// Any site can frame those, so no other play may keep anything there.

type HostSettings = Pick<Settings, 'GAMES_DOMAIN' | 'PUBLIC_URL'>;

export interface GameHost {
  /** Empty if the host is under the domain, but is no Game's. */
  gameId: string;
  isPreview: boolean;
  isEmbedded: boolean;
  host: string;
}

const EMBED = '-embed';
const LABEL = /^([\da-f-]{36})(-embed)?(-preview)?$/;

const folderName = (gameId: string, isEmbedded?: boolean) => gameId + (isEmbedded ? EMBED : '');

export const framePath = (gameId: string, isEmbedded?: boolean) =>
  `/frame/${folderName(gameId, isEmbedded)}/`;

/** Reads the part of a `framePath` that names the Game. */
export function readFolderName(name: string): Pick<GameHost, 'gameId' | 'isEmbedded'> {
  const isEmbedded = name.endsWith(EMBED);
  return { gameId: isEmbedded ? name.slice(0, -EMBED.length) : name, isEmbedded };
}

const hostnameOf = (host: string) => host.replace(/\.?(:\d+)?$/, '');

export const isLocalDomain = ({ GAMES_DOMAIN = '' }: HostSettings) =>
  hostnameOf(GAMES_DOMAIN) === 'localhost';

/** Null on a site that has no `GAMES_DOMAIN`. */
export function gameOriginOf(
  gameId: string,
  isPreview: boolean,
  settings: HostSettings,
  isEmbedded?: boolean,
): string | null {
  const { GAMES_DOMAIN: domain, PUBLIC_URL: publicUrl } = settings;
  if (!domain) return null;
  return `${new URL(publicUrl).protocol}//${folderName(gameId, isEmbedded)}${isPreview ? '-preview' : ''}.${domain}`;
}

/**
 * Undefined for a request to the site itself. Either header is enough, because being taken for a
 * Game's host only ever takes routes away.
 */
export function gameHostOf(
  headers: IncomingHttpHeaders,
  { GAMES_DOMAIN: domain }: HostSettings,
): GameHost | undefined {
  if (!domain) return undefined;
  const suffix = `.${hostnameOf(domain)}`;
  for (const header of [headers.host, headers['x-forwarded-host']]) {
    const host = typeof header === 'string' ? header.toLowerCase() : '';
    const hostname = hostnameOf(host);
    if (!hostname.endsWith(suffix)) continue;
    const [, gameId = '', embed, preview] = LABEL.exec(hostname.slice(0, -suffix.length)) ?? [];
    // A site may well be reached as myapp.localhost.
    if (gameId || suffix !== '.localhost')
      return { gameId, isPreview: preview !== undefined, isEmbedded: embed !== undefined, host };
  }
  return undefined;
}

/** Marks a path that a Game asked for from its host's root, as Vite's builds do. */
export const FROM_ROOT = '~root';

/** Keeps every request to a Game's host under that Game's own route, so the host serves nothing else. */
export function urlOnGameHost(url: string, { gameId, isEmbedded }: GameHost): string {
  const base = framePath(gameId || 'none', isEmbedded);
  return url.startsWith(base) ? url : `${base}${FROM_ROOT}${url.startsWith('/') ? url : '/'}`;
}
