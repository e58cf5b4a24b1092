import 'reflect-metadata';
import { Test } from '@nestjs/testing';
import { createDataSource } from '../../ormconfig.js';
import { ApiModule } from '../../src/app/api.module.js';
import { createHttpAdapter } from '../../src/app/http-adapter.js';
import { AppLogger } from '../../src/app/logger.js';
import { RootModule } from '../../src/app/root.module.js';
import { PasswordsService } from '../../src/modules/auth/passwords/passwords.service.js';
import { TokensService } from '../../src/modules/auth/tokens/tokens.service.js';
import { SocketServerAdapter } from '../../src/modules/rooms/gateway/socket-server.adapter.js';
import { Clock } from '../../src/platform/clock.js';
import { loadSettings } from '../../src/platform/config/load-settings.js';
import { openEmbeddedDatabase } from '../../src/platform/database/embedded/embedded-database.js';
import { poolOptions } from '../../src/platform/database/pool-options.js';
import { createMigratedDatabase } from './databases.js';
import { gameHtml } from './games.js';
import { connectAgent } from './mcp-clients.js';
import { freePort } from './ports.js';
import { NO_PLAYTESTS, RAISED_LIMITS } from './processes.js';
import { postRpc } from './rpc.js';
import { PASSWORD } from './visitor.js';

/** Runs with real time until a test moves or stops it. */
class TestClock extends Clock {
  private offset = 0;
  private frozenAt?: number;

  override now() {
    return new Date((this.frozenAt ?? Date.now()) + this.offset);
  }

  freeze() {
    this.frozenAt ??= Date.now();
  }

  advance(milliseconds) {
    this.offset += milliseconds;
  }
}

/**
 * The real API on a loopback port, with a database of its own. Limits are raised unless `env`
 * names them (an empty value gives the default). `modules` adds to the API's.
 */
export async function startProduct(env = {}, modules = [], database = undefined) {
  database ??= await createMigratedDatabase();
  const port = env.PORT ?? (await freePort());
  const settings = loadSettings({
    ...RAISED_LIMITS,
    ...NO_PLAYTESTS,
    ...database.env,
    PORT: `${port}`,
    LOG_LEVEL: 'warn',
    ...env,
  });
  const embedded = database.env.DATABASE_URL
    ? undefined
    : await openEmbeddedDatabase({ dataDir: settings.DATA_DIR, share: false, onProgress() {} });
  const databaseUrl = embedded?.url ?? database.env.DATABASE_URL;
  const dataSource = await createDataSource(databaseUrl, poolOptions(settings)).initialize();
  const clock = new TestClock();
  const root = RootModule.of({ settings, dataSource, databaseUrl }, [ApiModule, ...modules]);
  const logger = new AppLogger(settings);
  const module = await Test.createTestingModule({ imports: [root] })
    .overrideProvider(Clock)
    .useValue(clock)
    .setLogger(logger)
    .compile();
  const app = module.createNestApplication(createHttpAdapter(settings), { bodyParser: false });
  app.useWebSocketAdapter(new SocketServerAdapter(app));
  await app.listen(port, '127.0.0.1');
  const url = `http://127.0.0.1:${port}`;

  let accounts = 0;
  const createToken = (account, kind = 'write') =>
    app.get(TokensService).create(account.id, kind, 'Test');

  /** An account that can sign in with PASSWORD, and its write token. */
  async function createAccount(username = `person-${++accounts}`, { admin = false } = {}) {
    const account = await app.get(PasswordsService).createAccount(username, PASSWORD, admin);
    return { ...account, token: await createToken(account) };
  }

  /** An account with a connected agent. */
  async function createCreator(username?, { allTools = false } = {}) {
    const account = await createAccount(username);
    const agent = await connectAgent(url, account.token, '1.x', allTools);
    const publish = (args = {}) =>
      agent.call('publish_game', { title: 'Test Game', html: gameHtml(), publish: true, ...args });
    return { ...account, ...agent, publish };
  }

  return {
    url,
    app,
    clock,
    settings,
    dataSource,
    databaseUrl,
    redis: database.redis,
    /** Points a spawned command at the same database. */
    databaseEnv: database.env,
    logger,
    createAccount,
    createCreator,
    createToken,
    sql: (text, parameters = []) => dataSource.query(text, parameters),
    rpc: (token, message, headers?) => postRpc(`${url}/mcp`, token, message, headers),
    async close() {
      app.getHttpServer().closeAllConnections();
      await app.close();
      await dataSource.destroy();
      await embedded?.close();
      await database.drop();
    },
  };
}

/** `startProduct` for the tests of one file or `describe` block. */
export function useProduct(env = {}, modules = []) {
  const product = {} as Awaited<ReturnType<typeof startProduct>>;
  beforeAll(async () => {
    Object.assign(product, await startProduct(env, modules));
  });
  afterAll(() => product.close?.());
  return product;
}
