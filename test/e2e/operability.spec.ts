import { request } from 'node:http';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { DAY } from '../../src/platform/clock.js';
import { SecretCheck } from '../../src/platform/secret-check.js';
import { gameHtml } from '../support/games.js';
import { asUpload, plain } from '../support/pictures.js';
import { freePort } from '../support/ports.js';
import { runCommand, startRole } from '../support/processes.js';
import { useProduct } from '../support/product.js';
import { postRpc, toolCall } from '../support/rpc.js';
import { until } from '../support/waiting.js';

const product = useProduct();
const picture = asUpload(await plain('teal').png().toBuffer());
const HTTPS = { 'x-forwarded-proto': 'https' };
let api, worker, token, gameId, uploading;

async function start(role) {
  const OPS_PORT = await freePort();
  const running = await startRole(role, {
    DATABASE_URL: product.databaseUrl,
    ...product.databaseEnv,
    NODE_ENV: 'production',
    PUBLIC_URL: 'https://games.example',
    APP_SECRET: product.settings.APP_SECRET,
    TRUST_PROXY: '1',
    DRAIN_SECONDS: '1',
    OPS_PORT,
  });
  const ops = (path) => fetch(`http://127.0.0.1:${OPS_PORT}${path}`);
  const metric = async (name) => {
    const lines = (await (await ops('/metrics')).text()).split('\n');
    return Number(
      lines
        .find((line) => line.startsWith(`${name} `))
        ?.split(' ')
        .at(-1),
    );
  };
  const logs = () =>
    running.output.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { ...running, ops, metric, logs };
}

const call = (name, args) => postRpc(`${api.url}/mcp`, token, toolCall(name, args), HTTPS);

beforeAll(async () => {
  const creator = await product.createCreator();
  ({ token } = creator);
  ({ gameId } = await creator.publish());
  api = await start('api');
});
afterAll(() => Promise.all([api?.stop('SIGKILL'), worker?.stop('SIGKILL')]));

test('metrics count calls by tool and code, and are not public', async () => {
  for (const slug of ['absent', 'also-absent']) await call('get_game', { slug });
  await call('get_game', { gameId });
  await call('no_such_tool', {});
  const calls = (code) => `miradock_tool_call_seconds_count{tool="get_game",code="${code}"}`;
  expect([await api.metric(calls('ok')), await api.metric(calls('not_found'))]).toEqual([1, 2]);
  expect(await api.metric('miradock_pool_connections{state="idle"}')).toBeGreaterThan(0);
  expect(await api.metric('nodejs_eventloop_lag_p99_seconds')).toBeGreaterThan(0);
  expect(await (await api.ops('/metrics')).text()).not.toContain('no_such_tool');
  expect((await fetch(`${api.url}/metrics`)).status).toBe(404);
});

test('a waiting job shows in the depth and the age of its queue', async () => {
  uploading = call('set_game_image', { gameId, ...picture });
  await until(() => api.metric('miradock_queue_jobs{queue="images",state="waiting"}'));
  expect(await until(() => api.metric('miradock_queue_age_seconds{queue="images"}'))).toBeLessThan(
    60,
  );
});

test("the request's id follows the job into the worker's JSON log", async () => {
  worker = await start('worker');
  const requestId = (await uploading).headers.get('x-request-id');
  const lineOf = (role) => until(() => role.logs().find((line) => line.requestId === requestId));
  expect((await lineOf(api)).message).toMatch(/^set_game_image .*: ok/);
  expect((await lineOf(worker)).message).toMatch(/^Job \d+ of images done/);
  expect(api.output.stdout + worker.output.stdout).not.toContain(token);
});

test('both roles are alive and ready', async () => {
  for (const path of ['/healthz', '/readyz']) {
    const answers = [await api.ops(path), await worker.ops(path), await fetch(api.url + path)];
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
  }
});

test("an idle connection is kept for longer than Caddy's two minutes", async () => {
  const { headers } = await fetch(`${api.url}/healthz`);
  expect(Number(headers.get('keep-alive').replace('timeout=', ''))).toBeGreaterThan(120);
});

test('a changed APP_SECRET is warned of, until it is undone or a week old', async () => {
  const { settings, clock, logger, app } = product;
  const original = settings.APP_SECRET;
  const warn = jest.spyOn(logger, 'warn').mockImplementation(() => undefined);
  const warnsOf = async (secret) => {
    settings.APP_SECRET = secret;
    warn.mockClear();
    clock.advance(1000);
    await app.get(SecretCheck).warnIfChanged();
    return warn.mock.calls.some(([message]) => message.startsWith('APP_SECRET is not the one'));
  };
  try {
    // The API's process has recorded the original.
    expect([await warnsOf('slip'), await warnsOf('slip')]).toEqual([true, true]);
    expect(await warnsOf(original)).toBe(false);
    clock.advance(8 * DAY);
    expect([await warnsOf(original), await warnsOf('meant')]).toEqual([false, true]);
    clock.advance(8 * DAY);
    expect([await warnsOf('meant'), await warnsOf(original)]).toEqual([false, true]);
  } finally {
    warn.mockRestore();
    clock.advance(-16 * DAY);
  }
});

test('SIGTERM lets a job finish', async () => {
  const slow = await plain('blue', 5000, 5000)
    .toColourspace('rgb16')
    .png({ progressive: true })
    .toBuffer();
  const answer = call('set_game_image', { gameId, ...asUpload(slow) });
  await until(
    async () =>
      (await product.sql(`SELECT FROM images WHERE state = 'waiting' AND attempts = 1`)).length,
  );
  expect(await worker.stop()).toMatchObject({ code: 0, stderr: '' });
  expect((await answer).body.result.structuredContent.imageSource).toBe('upload');
});

test('after SIGTERM the API is not ready, and finishes the request that it has', async () => {
  const message = toolCall('publish_game', { title: 'Last', html: gameHtml() });
  const headers = {
    ...HTTPS,
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
  };
  const slow = request(`${api.url}/mcp`, {
    method: 'POST',
    headers: { ...headers, expect: '100-continue' },
  });
  await once(slow, 'continue');

  const stopped = api.stop();
  await until(async () => (await api.ops('/readyz')).status === 503);
  await until(() =>
    fetch(`${api.url}/healthz`).then(
      () => false,
      () => true,
    ),
  );
  const [response] = await once(
    slow.end(JSON.stringify({ jsonrpc: '2.0', id: 1, ...message })),
    'response',
  );
  expect(JSON.parse(await text(response)).result.structuredContent.slug).toBe('last');
  expect(await stopped).toMatchObject({ code: 0, stderr: '' });
});

test('an unreachable Redis stops the start, and is named without its password', async () => {
  const REDIS_URL = `redis://:hunter2@127.0.0.1:${await freePort()}`;
  const { code, stderr } = await runCommand(['worker'], { ...product.databaseEnv, REDIS_URL });
  expect([code, stderr]).toEqual([1, expect.stringContaining('Check REDIS_URL')]);
  expect(stderr).not.toContain('hunter2');
});
