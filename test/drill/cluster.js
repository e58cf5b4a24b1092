import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { FakeStripe } from '../support/fake-stripe.js';
import { startPostgres } from '../support/postgres.js';
import { freePort } from '../support/ports.js';
import { command, RAISED_LIMITS, startRole } from '../support/processes.js';
import { startProxy } from '../support/proxy.js';
import { startRedis } from '../support/redis.js';
import { until } from '../support/waiting.js';

const PROBE_MS = 200;

/** Shorter than the defaults, so that a round does not take long. */
export const TIMEOUTS = { DATABASE_TIMEOUT_SECONDS: 2, LIMIT_QUERY_SECONDS: 5 };

/** Two APIs behind a proxy, two workers, and their stores. `defer` takes what must be undone. */
export async function startCluster({ withRedis }, defer) {
  const postgres = await startPostgres('-c max_connections=200');
  defer(() => postgres.remove());
  const [proxy, stripe] = [await startProxy(), await FakeStripe.start()];
  defer(() => [proxy.close(), stripe.close()]);
  const cluster = { postgres, stripe, url: proxy.url, api: [], worker: [], sql, start, isReady };
  cluster.redis = withRedis && (await startRedis());
  defer(() => withRedis && cluster.redis.stop());
  const env = (cluster.env = {
    ...RAISED_LIMITS,
    ...stripe.env,
    ...(withRedis && { REDIS_URL: cluster.redis.url }),
    DATABASE_URL: postgres.urlOf('postgres'),
    APP_SECRET: 'a secret for one drill and nothing else',
    PUBLIC_URL: proxy.url,
    DRAIN_SECONDS: '2',
  });

  async function sql(text, database = 'postgres') {
    const client = new pg.Client(postgres.urlOf(database));
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }

  function isReady({ opsUrl }) {
    return fetch(`${opsUrl}/readyz`).then(
      ({ ok }) => ok,
      () => false,
    );
  }

  async function start(role, index) {
    const OPS_PORT = await freePort();
    const running = {
      ...(await startRole(role, { ...env, ...TIMEOUTS, OPS_PORT })),
      opsUrl: `http://127.0.0.1:${OPS_PORT}`,
    };
    defer(() => running.stop('SIGKILL'));
    cluster[role][index] = running;
    if (role === 'api') await until(() => proxy.targets.includes(running.url));
  }

  // As a load balancer does. It retries nothing, so that every failure shows.
  let isProbing = true;
  defer(() => (isProbing = false));
  void (async () => {
    for (; isProbing; await sleep(PROBE_MS)) {
      const urls = await Promise.all(
        cluster.api.map(async (api) => (await isReady(api)) && api.url),
      );
      proxy.targets.splice(0, Infinity, ...urls.filter(Boolean));
    }
  })();

  await Promise.all([command(['migrate'], env), command(['migrate'], env)]);
  await Promise.all(['api', 'worker'].flatMap((role) => [start(role, 0), start(role, 1)]));
  return cluster;
}
