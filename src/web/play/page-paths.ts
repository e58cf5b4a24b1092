import type { FastifyRequest } from 'fastify';
import type { ParamPrefix } from '../../browser/play-config.js';
import type { PlayQuery } from './play.query.js';

const PARAM_PREFIX: ParamPrefix = 'p.';
const INVITATIONS = ['room', 'match'];
/** Longer than any link that the SDK makes, and short enough for a payment provider's return address. */
const MAX_PASSED_ON = 2000;

const queryOf = (address: string) => new URLSearchParams(/\?.*/.exec(address)?.[0]);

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
  const shared = sharedParamsIn(queryOf(url));
  return withEntries(`/${page}/${encodeURIComponent(slug)}`, [...own, ...shared]);
}

/** The query of a link that a player passed on: its invitation and shared params. It may be empty. */
export function passedOnIn(address: string): string {
  const query = queryOf(address);
  const invitations = [...query].filter(([name]) => INVITATIONS.includes(name));
  const passedOn = withEntries('', [...invitations, ...sharedParamsIn(query)]);
  return passedOn.length <= MAX_PASSED_ON ? passedOn : '';
}

export const isEmbedPath = (path: string) => path.startsWith('/embed/');

/** Where an embed links back to. It leaves out a room or a match, whose seat stays in the embed. */
export function playPathFor(embedPath: string): string {
  const [path = '', query] = embedPath.split('?');
  const kept = [...new URLSearchParams(query)].filter(([name]) => !INVITATIONS.includes(name));
  return withEntries(path.replace('/embed/', '/play/'), kept);
}
