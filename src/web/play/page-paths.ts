import type { FastifyRequest } from 'fastify';
import type { ParamPrefix } from '../../browser/play-config.js';
import type { PlayQuery } from './play.query.js';

const PARAM_PREFIX: ParamPrefix = 'p.';

/** The part of a query that `MiraDock.share` put there for the Game. */
export const sharedParamsIn = (query: URLSearchParams) =>
  [...query].filter(([name]) => name.startsWith(PARAM_PREFIX));

export function withEntries(address: string, entries: [string, string][]): string {
  return entries.length > 0 ? `${address}?${new URLSearchParams(entries).toString()}` : address;
}

/** A page's path, with all of its query that must survive a redirect or a sign-in. */
export function pagePath(
  page: 'play' | 'embed',
  slug: string,
  query: PlayQuery,
  { url }: FastifyRequest,
): string {
  const own = Object.entries<string | undefined>({ ...query }).filter(
    (entry): entry is [string, string] => !!entry[1],
  );
  const shared = sharedParamsIn(new URLSearchParams(/\?.*/.exec(url)?.[0]));
  return withEntries(`/${page}/${encodeURIComponent(slug)}`, [...own, ...shared]);
}

export const isEmbedPath = (path: string) => path.startsWith('/embed/');

/** Where an embed links back to. It leaves out a room or a match, whose seat stays in the embed. */
export function playPathFor(embedPath: string): string {
  const [path = '', query] = embedPath.split('?');
  const kept = [...new URLSearchParams(query)].filter(
    ([name]) => !['room', 'match'].includes(name),
  );
  return withEntries(path.replace('/embed/', '/play/'), kept);
}
