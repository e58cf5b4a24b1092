import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { Injectable, Module } from '@nestjs/common';
import { z } from 'zod/v3';
import { McpTool, READ_ONLY } from '../../src/mcp/mcp-tool.decorator.js';
import { Database } from '../../src/platform/database/database.js';
import { atOnce, outcomeOf } from '../support/counting.js';
import { onRealPostgres } from '../support/databases.js';
import { useProduct } from '../support/product.js';
import { toolCall } from '../support/rpc.js';
import { until } from '../support/waiting.js';

const held = [];
const releaseAll = () => held.splice(0).forEach((release) => release({}));
const tool = (name) =>
  McpTool({
    name,
    title: name,
    description: name,
    input: z.object({ padding: z.string().optional() }),
    output: z.object({}),
    access: 'read',
    annotations: READ_ONLY,
    largeBody: true,
  });

@Injectable()
class SlowTools {
  constructor(private readonly database: Database) {}

  @tool('hold')
  hold() {
    return new Promise((release) => held.push(release));
  }

  @tool('slow_query')
  slowQuery() {
    return this.database.query('SELECT pg_sleep(100)');
  }
}

@Module({ providers: [SlowTools] })
class SlowModule {}

function useSlowProduct(env) {
  const product = useProduct({ LOG_LEVEL: 'error', ...env }, [SlowModule]);
  const site = {
    product,
    token: '',
    call: (name, kilobytes = 0) =>
      product.rpc(site.token, toolCall(name, { padding: 'x'.repeat(kilobytes * 1000) })),
  };
  beforeAll(async () => {
    site.token = (await product.createAccount()).token;
  });
  afterEach(releaseAll);
  return site;
}

const expectRetryable = ({ status, headers }) =>
  expect([status, headers.get('retry-after')]).toEqual([503, '2']);

describe('past its capacity', () => {
  const site = useSlowProduct({
    LIMIT_REQUESTS_IN_FLIGHT: '4',
    LIMIT_BODY_BYTES_IN_FLIGHT: '500000',
    LIMIT_QUERY_SECONDS: '2',
  });
  const { product, call } = site;

  test('the API refuses requests, still answers its probes, and recovers', async () => {
    const holding = atOnce(4, () => call('hold'));
    await until(() => held.length === 4);
    expectRetryable(await call('list_games'));
    expectRetryable(await fetch(product.url, { headers: { accept: 'text/html' } }));
    for (const path of ['/healthz', '/readyz'])
      expect((await fetch(product.url + path)).status).toBe(200);
    releaseAll();
    await holding;
    expect(outcomeOf(await call('list_games'))).toBe('ok');
  });

  test('a large body waits for room and is then refused, while small ones pass', async () => {
    const first = call('hold', 400);
    await until(() => held.length === 1);
    const refused = await call('hold', 400);
    expectRetryable(refused);
    expect([outcomeOf(refused), outcomeOf(await call('list_games', 10))]).toEqual([
      'rate_limited',
      'ok',
    ]);

    const second = call('hold', 400);
    releaseAll();
    await until(() => held.length === 1);
    releaseAll();
    expect([outcomeOf(await first), outcomeOf(await second)]).toEqual(['ok', 'ok']);
  });

  test('a sender who stalls gives up the room to one who waits', async () => {
    const headers = { authorization: `Bearer ${site.token}`, 'content-type': 'application/json' };
    const staller = request(`${product.url}/mcp`, { method: 'POST', headers });
    let refusal;
    staller.on('response', (response) => (refusal = response)).write(' '.repeat(200_000));
    await until(async () => outcomeOf(await call('list_games', 400)) === 'ok' && refusal);
    expect(refusal.statusCode).toBe(503);
    staller.on('error', () => undefined).destroy();
  });

  test('requests that share a connection stop counting when it is cut', async () => {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, ...toolCall('hold', {}) });
    const head = `POST /mcp HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${site.token}\r\nContent-Type: application/json`;
    const socket = connect(product.settings.PORT, '127.0.0.1');
    socket.write(`${head}\r\nContent-Length: ${body.length}\r\n\r\n${body}`.repeat(4));
    await until(() => held.length === 4);
    await once(socket.destroy(), 'close');
    await until(async () => outcomeOf(await call('list_games')) === 'ok');
    const holding = atOnce(4, () => call('hold'));
    await until(() => held.length === 8, 20);
    releaseAll();
    expect((await holding).map(outcomeOf)).toEqual(Array(4).fill('ok'));
  });

  (onRealPostgres ? test : test.skip)('a query is cut off at its time limit', async () => {
    expect((await call('slow_query')).body.result.structuredContent).toMatchObject({
      code: 'internal',
      retry_after_seconds: 2,
    });
  });
});

describe('past its time limit', () => {
  const { call } = useSlowProduct({ LIMIT_REQUEST_SECONDS: '3' });

  test('a request is answered, and its late result harms nothing', async () => {
    const answer = await call('hold');
    expectRetryable(answer);
    expect(answer.body.message).toContain('over 3 s');
    releaseAll();
    expect(outcomeOf(await call('list_games'))).toBe('ok');
  });
});
