import { readFileSync } from 'node:fs';

import type { BrowserContext } from 'playwright-core';
import type { PlaytestPageData } from '../../../../browser/playtest-protocol.js';
import { packageFile } from '../../../../platform/package.js';
import { GAME_FOLDER, ORIGIN, OWN_ORIGIN, pathInGame } from './addresses.js';
import type { GameRequests } from './game-requests.js';

const script = readFileSync(packageFile('dist/browser/playtest.js'));
const PAGE = `<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<style>iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0 }</style>
<body><script type="module" src="/playtest.js"></script>`;

/**
 * Serves the playtest page from memory and the Game from the worker, and blocks every other request
 * except to the CDN hosts.
 */
export async function interceptRequests(
  context: BrowserContext,
  data: PlaytestPageData,
  cdnHosts: string[],
  requests: GameRequests,
): Promise<void> {
  const isOnCdn = (origin: string) =>
    cdnHosts.some((host) => origin === new URL(`https://${host}`).origin);
  const files = new Map([
    [
      '/',
      {
        contentType: 'text/html',
        body: PAGE,
        headers: { 'content-security-policy': `frame-src ${OWN_ORIGIN} ${ORIGIN}${GAME_FOLDER}` },
      },
    ],
    ['/playtest.js', { contentType: 'text/javascript', body: script }],
    ['/setup', { json: data }],
  ] as [string, object][]);
  context.on('requestfinished', (request) => {
    const at = Date.now();
    if (!isOnCdn(new URL(request.url()).origin)) return;
    request.sizes().then(
      ({ responseBodySize }) => {
        requests.onServed(responseBodySize, at);
      },
      () => undefined,
    );
  });
  await context.route('**/*', async (route) => {
    const { origin, pathname } = new URL(route.request().url());
    const file = origin === ORIGIN && files.get(pathname);
    if (file) return route.fulfill(file);
    const path = pathInGame(origin + pathname);
    if (path !== undefined) {
      const isNavigation = route.request().isNavigationRequest();
      return requests.serve({ path, isNavigation }, ({ body, ...head }) =>
        route.fulfill({ ...head, body: Buffer.from(body.buffer, body.byteOffset, body.length) }),
      );
    }
    return isOnCdn(origin) ? route.continue() : route.abort();
  });
}
