import { startCaddy } from '../support/caddy.js';
import { launchChromium } from '../support/chromium.js';
import { gameHtml } from '../support/games.js';
import { connectThroughOauth } from '../support/oauth-apps.js';
import { freePort } from '../support/ports.js';
import { startRole } from '../support/processes.js';
import { useProduct } from '../support/product.js';
import { postRpc } from '../support/rpc.js';
import { until } from '../support/waiting.js';

// The API as docker/compose.yaml runs it: in production, behind Caddy, which ends TLS.

const product = useProduct();
let caddy, api, browser, page;

beforeAll(async () => {
  const PORT = String(await freePort());
  caddy = await startCaddy(PORT);
  api = await startRole('api', {
    DATABASE_URL: product.databaseUrl,
    ...product.databaseEnv,
    NODE_ENV: 'production',
    PORT,
    PUBLIC_URL: caddy.url,
    APP_SECRET: product.settings.APP_SECRET,
    TRUST_PROXY: '1',
    LIMIT_ACCESS_TOKEN_SECONDS: '5',
    LIMIT_SANDBOXES_PER_HOUR: '1',
  });
  browser = await launchChromium();
});

afterAll(() => Promise.all([browser?.close(), caddy?.close(), api?.stop()]));

beforeEach(async () => {
  page = await browser.newPage({ ignoreHTTPSErrors: true });
});
afterEach(() => page.close());

const post = (path, body, headers = {}) =>
  caddy.fetch(caddy.url + path, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });

test.each(['1.x', '2.x'])(
  'the %s client connects to /mcp/all, publishes, refreshes and is revoked',
  async (generation) => {
    const { username } = await product.createAccount();
    const [requested, cookies] = [[], []];
    page.on('request', (request) => requested.push(request.url()));
    page.on('response', (response) => cookies.push(response.headerValues('set-cookie')));
    const fetch = (url, init) => {
      requested.push(String(url));
      return caddy.fetch(url, init);
    };
    const url = `${caddy.url}/mcp/all`;
    const { client, call, authProvider } = await connectThroughOauth({
      generation,
      url,
      page,
      username,
      fetch,
    });
    expect(authProvider.authorizationUrl().searchParams.get('resource')).toBe(url);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('list_games');

    // Larger than the 1 MiB that proxies often allow.
    const html = `${gameHtml('Over TLS')}<!--${'x'.repeat(1_500_000)}-->`;
    const published = await call('publish_game', { title: 'Secure', html, publish: true });
    const { gameId, playUrl } = published.structuredContent;
    await page.goto(playUrl);
    await page.frameLocator('iframe').getByText('Over TLS').waitFor();

    const lapsing = authProvider.tokens();
    const authorization = `Bearer ${lapsing.access_token}`;
    const ping = () => post('/mcp', { jsonrpc: '2.0', id: 1, method: 'ping' }, { authorization });
    await until(async () => (await ping()).status === 401);
    expect((await call('get_game', { gameId })).structuredContent.title).toBe('Secure');
    expect(authProvider.tokens().refresh_token).not.toBe(lapsing.refresh_token);

    await page.goto(`${caddy.url}/app/mcp`);
    await page.getByRole('button', { name: 'Revoke Official Client' }).click();
    await page.getByText('Official Client').waitFor({ state: 'detached' });
    await expect(call('get_game', { gameId })).rejects.toThrow(/grant|unauthorized/i);

    const origins = new Set(requested.map((address) => new URL(address).origin));
    expect(origins).toEqual(new Set([caddy.url, new URL(authProvider.redirectUrl).origin]));
    const set = (await Promise.all(cookies)).flat();
    expect(set.join()).toMatch(/oauth_request=.*__Host-miradock=/);
    expect(set.filter((cookie) => !/; secure/i.test(cookie))).toEqual([]);
    const log = api.output.stdout + api.output.stderr;
    for (const secret of [lapsing.access_token, lapsing.refresh_token]) {
      expect(log).not.toContain(secret);
    }
  },
);

test('a call that goes around the proxy is sent to the same path over HTTPS', async () => {
  const { status, body } = await postRpc(`${api.url}/mcp/all`, undefined, { method: 'ping' });
  expect([status, body.error.message]).toEqual([
    403,
    expect.stringContaining(`connect to ${caddy.url}/mcp/all.`),
  ]);
});

test("a limit counts by the address that the proxy saw, and not by the client's own header", async () => {
  const register = async (address) =>
    (await post('/agent/auth', { type: 'anonymous' }, { 'x-forwarded-for': address })).status;
  expect([await register('192.0.2.1'), await register('192.0.2.2')]).toEqual([200, 429]);
});
