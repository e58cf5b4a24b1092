import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDatabase, onRealPostgres } from '../support/databases.js';
import { gameHtml } from '../support/games.js';
import { connectAgent } from '../support/mcp-clients.js';
import { freePort } from '../support/ports.js';
import { command, runCommand, startRole } from '../support/processes.js';
import { postRpc, toolCall } from '../support/rpc.js';
import { signedInVisitor } from '../support/visitor.js';

describe('from an empty database', () => {
  let database, server, token;
  beforeAll(async () => {
    database = await createDatabase();
  });
  afterAll(async () => {
    await server?.stop();
    await database.drop();
  });

  test('the first start prints a sign-in, a token and a line to paste, which all work', async () => {
    server = await startRole('serve', database.env);
    await server.printed('claude mcp add');
    const { stdout, stderr } = server.output;
    token = /Write token +(\S+)/.exec(stdout)[1];
    expect(stdout).toContain(`"${server.url}/mcp/all" --header "Authorization: Bearer ${token}"`);
    expect(stderr.includes('Creating the database')).toBe(!onRealPostgres);
    const admin = await signedInVisitor(server.url, {
      username: 'admin',
      password: /Password +(\S+)/.exec(stdout)[1],
    });
    expect((await admin.get('/app/mcp')).text).toContain(token.slice(-4));
  });

  test('everything is still there after kill -9, and nothing is printed twice', async () => {
    const { call } = await connectAgent(server.url, token);
    const { gameId } = await call('publish_game', {
      title: 'Survivor',
      html: gameHtml('live'),
      publish: true,
    });
    const { testUrl } = await call('update_game', {
      gameId,
      html: gameHtml('staged'),
      stage: true,
    });
    await server.stop('SIGKILL');

    server = await startRole('serve', { ...database.env, PORT: server.port });
    const agent = await connectAgent(server.url, token);
    expect(await agent.call('get_game', { gameId })).toMatchObject({
      title: 'Survivor',
      staged: { hasHtml: true },
    });
    expect((await fetch(testUrl)).status).toBe(200);
    expect(server.output.stdout).not.toContain('Password');
  });

  test('user and token work while the server runs', async () => {
    await command(['user', 'create', 'Sam', '--password', 'a long password'], database.env);
    await signedInVisitor(server.url, { username: 'sam', password: 'a long password' });
    const generated = await command(['user', 'create', 'kit', '--admin'], database.env);
    await signedInVisitor(server.url, {
      username: 'kit',
      password: /Password: (\S+)/.exec(generated)[1],
    });

    const { stdout } = await runCommand(['token', 'create', 'sam', '--read'], database.env);
    expect(stdout).toMatch(/^miradock_mcp_[0-9a-f]{64}\n$/);
    const write = () => postRpc(`${server.url}/mcp`, stdout.trim(), toolCall('publish_game', {}));
    expect((await write()).body.error.data.code).toBe('permission_denied');
    await command(['user', 'suspend', 'sam'], database.env);
    expect((await write()).status).toBe(401);
  });

  test.each([
    [['user', 'create', 'sam'], 'The username sam is taken. Choose another.\n'],
    [['token', 'create', 'nobody'], 'No account has the username "nobody". Check its spelling.\n'],
  ])('%j fails with one plain line', async (args, stderr) => {
    expect(await runCommand(args, database.env)).toEqual({ code: 1, stdout: '', stderr });
  });

  test('a port that is in use is named', async () => {
    const { code, stderr } = await runCommand(['api'], { ...database.env, PORT: server.port });
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining(`Cannot listen on 127.0.0.1:${server.port}`),
    ]);
  });

  test('SIGTERM stops it cleanly', async () => {
    expect(await server.stop()).toMatchObject({ code: 0, stderr: '' });
  });
});

test('api and worker refuse an outdated schema until migrate has run, even twice at once', async () => {
  const database = await createDatabase();
  try {
    for (const role of ['api', 'worker']) {
      expect(await runCommand([role], database.env)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('miradock migrate'),
      });
    }
    const outputs = await Promise.all([
      command(['migrate'], database.env),
      command(['migrate'], database.env),
    ]);
    expect(outputs.filter((output) => output.includes('Applied'))).toHaveLength(1);
    expect(await (await startRole('worker', database.env)).stop()).toMatchObject({
      code: 0,

      stderr: '',
    });
  } finally {
    await database.drop();
  }
});

test('bad settings and an unreachable database are named, without the password', async () => {
  const DATA_DIR = await mkdtemp(join(tmpdir(), 'miradock-test-'));
  const bad = await runCommand(['serve'], { DATA_DIR, PORT: 'eighty' });
  expect([bad.code, bad.stderr]).toEqual([1, expect.stringContaining('PORT must be')]);

  const DATABASE_URL = `postgres://user:hunter2@127.0.0.1:${await freePort()}/none`;
  const { code, stderr } = await runCommand(['serve'], { DATA_DIR, DATABASE_URL });
  expect([code, stderr]).toEqual([1, expect.stringContaining('Check DATABASE_URL')]);
  expect(stderr).not.toContain('hunter2');
  await rm(DATA_DIR, { recursive: true });
});
