import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import pg from 'pg';
import { WorkerModule } from '../../src/app/worker.module.js';
import { withEmbeddedCopy } from '../../src/platform/database/backup/embedded-copy.js';
import { storedTables } from '../../src/platform/database/backup/stored-tables.js';
import { SecretCheck } from '../../src/platform/secret-check.js';
import { createDatabase, onRealPostgres } from '../support/databases.js';
import { FakeStripe } from '../support/fake-stripe.js';
import { startMailbox } from '../support/mailbox.js';
import { board } from '../support/players.js';
import { command, runCommand } from '../support/processes.js';
import { startProduct } from '../support/product.js';
import { toolCall } from '../support/rpc.js';
import { fillSite, observeSite, refreshes } from '../support/sample-site.js';

const RELEASES = 'test/fixtures/releases';
const [stripe, mailbox] = [await FakeStripe.start(), await startMailbox()];
const folder = await mkdtemp(join(tmpdir(), 'miradock-test-'));
const ENV = {
  ...stripe.env,
  SMTP_URL: mailbox.url,
  PUBLISH_REVIEW: 'true',
  APP_SECRET: 'the stored fixtures were made with this secret',
};

afterAll(() => Promise.all([stripe.close(), mailbox.close(), rm(folder, { recursive: true })]));

const linesOf = (path) => gunzipSync(readFileSync(path)).toString().trimEnd().split('\n');

/** Restores `file` and looks at the site as of the day that it was made. */
async function expectSiteIn(file, { madeAt, credentials, seen }, database, env = {}) {
  await command(['restore', file], database.env);
  const product = await startProduct({ ...ENV, ...env }, [], database);
  try {
    product.clock.advance(madeAt - Date.now());
    expect(await observeSite(product.url, credentials)).toMatchObject(seen);
    // Sequences, triggers and foreign keys are all in working order.
    const call = (name, args) =>
      product.rpc(credentials.token, toolCall(name, { slug: 'sample', ...args }));
    await call('update_game', { html: seen.sources[0].text });
    await call('set_game_leaderboards', { boards: [board('best')] });
    const { playerId } = seen.board.entries[0];
    await call('remove_leaderboard_entry', { boardId: 'best', playerId });
    const { game, board: after } = await observeSite(product.url, credentials);
    expect([game.versionCount, after.total]).toEqual([seen.game.versionCount + 1, 0]);
    await expect(product.sql('UPDATE versions SET game_id = gen_random_uuid()')).rejects.toThrow(
      'foreign key',
    );
    return await refreshes(product.url, credentials);
  } finally {
    await product.close();
  }
}

describe('a backup of a running site on the embedded database', () => {
  const file = join(folder, 'site.backup');
  let site, target, source;

  beforeAll(async () => {
    const template = onRealPostgres ? undefined : process.env.TEST_TEMPLATE;
    const database = await createDatabase(template, { embedded: true });
    if (!template) await command(['migrate'], database.env);
    source = await startProduct(ENV, [WorkerModule], database);
    await source.app.get(SecretCheck).warnIfChanged();
    const credentials = await fillSite(source, stripe, mailbox);
    site = { madeAt: Date.now(), credentials, seen: await observeSite(source.url, credentials) };
    await command(['backup', file], source.databaseEnv);
    target = await createDatabase();

    const { NEW_RELEASE: name } = process.env;
    if (!name) return;
    await copyFile(file, join(RELEASES, `${name}.backup`));
    writeFileSync(join(RELEASES, `${name}.json`), JSON.stringify(site));
  });
  afterAll(() => source?.close());

  test('is private, and has rows of every table', async () => {
    expect(statSync(file).mode & 0o077).toBe(0);
    expect(site.seen.funnel).toEqual([{ name: 'Zoë 😀', plays: 1, averageValue: 2 }]);
    expect(site.seen.pages).not.toContain(false);
    expect(site.seen.files).toMatchObject([{ path: 'levels/1.json' }, { path: 'noise.bin' }]);
    const runner = source.dataSource.createQueryRunner();
    const tables = await storedTables(runner).finally(() => runner.release());
    const filled = new Set(linesOf(file).map((line) => JSON.parse(line).table));
    // The first takes a browser, and the second a Game with many rows.
    expect(tables.map(({ name }) => name).filter((name) => !filled.has(name))).toEqual([
      'cover_attempts',
      'pending_deletions',
    ]);
  });

  test('is read from a copy, so the site goes on meanwhile, and the copy is removed', async () => {
    const { DATA_DIR } = source.databaseEnv;
    const rename = (name) =>
      source.sql(`UPDATE accounts SET display_name = $1 WHERE username = 'boss'`, [name]);
    await rename('Before');
    const names = await withEmbeddedCopy(DATA_DIR, source.dataSource, async (url) => {
      const client = await new pg.Client(url).connect();
      await client.query('BEGIN');
      await rename('After');
      await expect(withEmbeddedCopy(DATA_DIR, source.dataSource, jest.fn())).rejects.toThrow(
        'Another backup',
      );
      return client
        .query(`SELECT display_name FROM accounts WHERE username = 'boss'`)
        .finally(() => client.end());
    });
    expect(names.rows).toEqual([{ display_name: 'Before' }]);
    expect(readdirSync(join(DATA_DIR, 'backup'))).toEqual(['postgres.lock']);
  });

  test('never replaces a file, nor goes into a database that has tables', async () => {
    const stderrOf = async (verb) => (await runCommand([verb, file], source.databaseEnv)).stderr;
    expect(await stderrOf('backup')).toContain('Name a new file');
    expect(await stderrOf('restore')).toContain('already has tables');
  });

  test.each([
    ['cut short', () => readFileSync(file).subarray(0, -200), 'cannot be read'],
    ['without its end', () => gzipSync(linesOf(file).slice(0, -1).join('\n')), 'before its end'],
    [
      'from a later release',
      () => gzipSync(`${linesOf(file)[0].replace('[', '["Later",')}\n`),
      'Upgrade',
    ],
  ])('is refused when it is %s', async (_name, bytes, message) => {
    writeFileSync(join(folder, 'bad'), bytes());
    const { code, stderr } = await runCommand(['restore', join(folder, 'bad')], target.env);
    expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  });

  // With TEST_DATABASE_URL this is the move to real PostgreSQL.
  test('then restores whole, into the database that those refusals left empty', async () => {
    // OAuth's tokens are for one address.
    const PORT = String(source.settings.PORT);
    await source.close();
    source = undefined;
    expect(await expectSiteIn(file, site, target, { PORT })).toBe(true);
  });
});

test.each(readdirSync(RELEASES).filter((name) => name.endsWith('.backup')))(
  '%s opens whole',
  async (name) => {
    const site = JSON.parse(readFileSync(join(RELEASES, name.replace(/backup$/, 'json')), 'utf8'));
    await expectSiteIn(join(RELEASES, name), site, await createDatabase());
  },
);
