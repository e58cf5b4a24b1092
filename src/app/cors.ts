import type { FastifyRequest } from 'fastify';
import { ENDPOINT_PATH } from '../mcp/endpoint/addresses.js';
import { mayBeSandboxedEmbed } from '../modules/auth/cross-site.js';
import type { Settings } from '../platform/config/settings.js';

/** None of these reads a cookie, so another site's page learns nothing that it could not ask for itself. */
const OPEN_TO_READ = /^\/(\.well-known\/.*|auth\.md|oembed|llms(-full)?\.txt)$/;
const OPEN_TO_POST = /^\/(oauth\/(token|register|revoke)|agent\/auth(\/claim)?)\/?$/;

const CLOSED = { origin: false };
/** With `*`, a browser sends no call that has cookies. */
const SANDBOXED_EMBED = { origin: '*', methods: ['POST'], maxAge: 7200 };

/** Which pages on other origins may read the answer to a request. */
export function corsFor({ url, method, headers }: FastifyRequest, settings: Settings) {
  // These are most requests. A Game's files set their own headers.
  if (url.startsWith('/frame/')) return CLOSED;
  if (url.startsWith('/api/play/')) return mayBeSandboxedEmbed(headers) ? SANDBOXED_EMBED : CLOSED;
  const [path = ''] = url.split('?');
  const isOpen = OPEN_TO_READ.test(path) || (method !== 'GET' && OPEN_TO_POST.test(path));
  const listed = settings.MCP_ALLOWED_ORIGINS.includes('*') ? '*' : settings.MCP_ALLOWED_ORIGINS;
  return {
    origin: isOpen ? '*' : ENDPOINT_PATH.test(path) && listed.length > 0 && listed,
    methods: ['GET', 'POST', 'DELETE'],
    exposedHeaders: ['WWW-Authenticate', 'Retry-After'],
    maxAge: 7200,
  };
}
