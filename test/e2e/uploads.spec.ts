import { exec, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { WorkerModule } from '../../src/app/worker.module.js';
import { contentOf } from '../../src/platform/blobs/content.js';
import { CompressionQueue } from '../../src/platform/blobs/compression-queue.js';
import { MINUTE } from '../../src/platform/clock.js';
import { onRealPostgres } from '../support/databases.js';
import { gameHtml } from '../support/games.js';
import { overlap } from '../support/locks.js';
import { connectAgent } from '../support/mcp-clients.js';
import { colourAt, plain } from '../support/pictures.js';
import { startProduct, useProduct } from '../support/product.js';
import { rawZip } from '../support/raw-zip.js';
import { registerSandbox } from '../support/sandboxes.js';
import { servedFile, storedCounts } from '../support/stored-files.js';
import { publishFiles, upload } from '../support/uploads.js';
import { zipOf } from '../support/zips.js';

const MIB = 2 ** 20;
const product = useProduct(
  {
    LIMIT_VERSION_FILES: '20',
    LIMIT_VERSION_BYTES: `${8 * MIB}`,
    LIMIT_UPLOADED_PAGE_BYTES: `${3 * MIB}`,
    LIMIT_SANDBOX_BYTES: `${MIB}`,
  },
  [WorkerModule],
);
const PAGE = { name: 'index.html', data: gameHtml() };
let creator, gameId, slug;

beforeAll(async () => {
  // A worker that stored compressed copies would change the counts of what is stored.
  jest.spyOn(product.app.get(CompressionQueue), 'add').mockResolvedValue();
  creator = await product.createCreator(undefined, { allTools: true });
});

async function makeGame() {
  ({ gameId, slug } = await publishFiles(creator, { 'index.html': gameHtml(), 'a.txt': 'A' }));
}

const linkFor = async (args, as = creator) => (await as.call('create_upload', args)).uploadUrl;
const source = (args = {}) => creator.call('get_game_source', { gameId, ...args });
const paths = async () => (await source()).files.map(({ path }) => path);
const served = (path) => servedFile(product.url, gameId, path);

async function put(url, body) {
  const response = await fetch(url, { method: 'PUT', body });
  return { ...(await response.json()), http: response.status };
}

describe('an upload URL', () => {
  beforeEach(makeGame);

  test('takes a POST too, and tells a form what to send instead', async () => {
    const { uploadUrl } = await creator.call('create_upload', { gameId });
    const post = (body) => fetch(uploadUrl, { method: 'POST', body });
    const form = new FormData();
    form.set('file', new Blob([gameHtml()]));
    expect(await (await post(form)).text()).toContain('curl -T');
    expect((await post(gameHtml('Posted'))).status).toBe(200);
    expect(JSON.stringify(await source())).toContain('Posted');
  });

  test('says what is wrong when curl has put a file name after it, and stays usable', async () => {
    const url = await linkFor({ gameId });
    expect(await put(`${url}/game.html`, gameHtml())).toMatchObject({
      http: 404,
      message: expect.stringContaining('ends in a slash'),
    });
    expect((await put(`${url}/`, gameHtml())).http).toBe(200);
  });

  // `npm test` needs only Node. CI has curl.
  const withCurl = spawnSync('curl', ['--version']).error ? test.skip : test;

  withCurl(
    'comes with a command that publishes a zip, and answers as update_game does',
    async () => {
      const cwd = await mkdtemp(join(tmpdir(), 'miradock-test-'));
      const run = (line) => promisify(exec)(line, { cwd, env: { PATH: process.env.PATH } });
      try {
        // Over 1 MiB, curl waits for "100 Continue".
        const music = randomBytes(2.5 * MIB);
        await writeFile(
          join(cwd, 'game.zip'),
          await zipOf({ 'index.html': gameHtml(), 'a.ogg': music }),
        );
        const { command } = await creator.call('create_upload', {
          title: 'By Curl',
          publish: true,
        });
        const { versionId, ...answer } = JSON.parse((await run(command)).stdout);
        expect(answer).toMatchObject({
          slug: 'by-curl',
          status: 'published',
          validation: { ok: true },
        });
        ({ gameId } = answer);
        expect((await source()).versionId).toBe(versionId);
        expect(music.equals(await served('a.ogg'))).toBe(true);
        const updated = await creator.call('update_game', { gameId, html: gameHtml('Typed') });
        expect(Object.keys(answer).sort()).toEqual(Object.keys(updated).sort());

        await expect(run(command)).rejects.toMatchObject({
          code: 22,
          stdout: expect.stringContaining('already taken an upload'),
        });
      } finally {
        await rm(cwd, { recursive: true });
      }
    },
  );

  test('is spent by its first success, and not by a refusal', async () => {
    const url = await linkFor({ slug });
    expect(await put(url, '<script>(</script>')).toMatchObject({ validation: { ok: false } });
    expect((await put(url, gameHtml('First'))).http).toBe(200);
    expect((await put(url, gameHtml('Second'))).http).toBe(410);
    expect((await source()).text).toBe(gameHtml('First'));
  });

  test('takes one of several uploads that arrive at once', async () => {
    const url = await linkFor({ slug });
    const answers = await Promise.all(['1', '2', '3'].map((label) => put(url, gameHtml(label))));
    expect(answers.map(({ http }) => http).sort()).toEqual([200, 410, 410]);
    expect((await creator.call('get_game', { gameId })).versionCount).toBe(2);
  });

  (onRealPostgres ? test : test.skip)('takes one of two that reach two processes', async () => {
    const other = await startProduct({}, [], { env: product.databaseEnv, drop() {} });
    try {
      const url = await linkFor({ title: 'Only Once' });
      const answers = await overlap(
        product,
        'Account',
        () => put(url, gameHtml('1')),
        () => put(url.replace(product.url, other.url), gameHtml('2')),
      );
      expect(answers.map(({ http }) => http)).toEqual([200, 410]);
      expect(await product.sql(`SELECT FROM games WHERE title = 'Only Once'`)).toHaveLength(1);
    } finally {
      await other.close();
    }
  });

  test('ends after a quarter of an hour, or with its credential', async () => {
    const url = await linkFor({ slug });
    product.clock.advance(14 * MINUTE);
    expect((await fetch(url)).status).toBe(200);
    product.clock.advance(2 * MINUTE);
    expect(await put(url, gameHtml())).toMatchObject({ http: 404, code: 'not_found' });

    const leaver = await product.createCreator(undefined, { allTools: true });
    const orphan = await linkFor({ title: 'Late' }, leaver);
    await product.sql('DELETE FROM mcp_tokens WHERE account_id = $1', [leaver.id]);
    expect((await put(orphan, gameHtml())).http).toBe(404);
  });

  test('is refused for what the upload could never do', async () => {
    const stranger = await product.createCreator(undefined, { allTools: true });
    const codeOf = async (args, as = creator) => (await as.refused('create_upload', args)).code;
    expect(await codeOf({ slug }, stranger)).toBe('permission_denied');
    for (const args of [
      {},
      { title: 'New', stage: true },
      { slug, stage: true, publish: true },
      { slug, path: '../a.txt' },
      { slug, path: '.env' },
    ])
      expect([args, await codeOf(args)]).toEqual([args, 'validation_error']);
  });
});

describe('what it takes', () => {
  beforeEach(makeGame);

  test('a zip replaces every file', async () => {
    await publishFiles(creator, { 'index.html': gameHtml(), 'b.txt': 'B', empty: '' }, { slug });
    expect(await paths()).toEqual(['index.html', 'b.txt', 'empty']);
    expect([await served('a.txt'), await served('empty')]).toEqual([404, Buffer.alloc(0)]);
  });

  test('an HTML file replaces the page, and may be larger than a typed one', async () => {
    const html = `${gameHtml('Large')}<!--${'x'.repeat(2.5 * MIB)}-->`;
    await upload(creator, { slug }, html);
    expect((await source()).files).toEqual([
      { path: 'index.html', bytes: html.length },
      { path: 'a.txt', bytes: 1 },
    ]);
  });

  test('with a path, any file is stored as it is', async () => {
    const [picture, zip] = [await plain('red').png().toBuffer(), await zipOf({ 'b.txt': 'B' })];
    await upload(creator, { slug, path: '/art/hero.png' }, picture);
    await upload(creator, { slug, path: 'pack.zip' }, zip);
    await upload(creator, { slug, path: 'index.html' }, gameHtml('By path'));
    expect([await served('art/hero.png'), await served('pack.zip')]).toEqual([picture, zip]);
    expect(await paths()).toEqual(['index.html', 'a.txt', 'art/hero.png', 'pack.zip']);
    expect((await source()).text).toBe(gameHtml('By path'));
  });

  test('an image with no path becomes the cover', async () => {
    const [url, picture] = [await linkFor({ slug }), await plain('blue').png().toBuffer()];
    expect((await put(url, picture.subarray(0, 60))).code).toBe('validation_error');
    expect(await colourAt((await put(url, picture)).imageUrl)).toBe('blue');
    expect((await put(url, picture)).http).toBe(410);
    expect((await put(await linkFor({ title: 'New' }), picture)).message).toContain('is an image');
  });
});

describe('folders as they come', () => {
  beforeAll(makeGame);

  const sendEntries = (entries) => upload(creator, { slug }, rawZip(entries));

  test('a wrapper folder and what tools leave behind are dropped', async () => {
    const { warnings } = await sendEntries([
      { name: 'My Game/', mode: 0o040755 },
      { ...PAGE, name: 'My Game/index.html' },
      ...[
        'My Game/art/a b.txt',
        'My Game/.DS_Store',
        'My Game/.env',
        'My Game/.git/config',
        'My Game/art/Thumbs.db',
        '__MACOSX/My Game/._index.html',
      ].map((name) => ({ name, data: name })),
    ]);
    expect([await paths(), warnings]).toEqual([['index.html', 'art/a b.txt'], undefined]);
    expect(String(await served('art/a b.txt'))).toBe('My Game/art/a b.txt');
  });

  test('names from Windows, macOS and other scripts are served', async () => {
    const names = {
      'art/hero.txt': 'art\\hero.txt',
      '音楽/テーマ.txt': '音楽/テーマ.txt',
      'café.txt': 'café.txt'.normalize('NFD'),
      'über.txt': Buffer.from('\x81ber.txt', 'latin1'),
      '100% #1?.txt': './100% #1?.txt',
    };
    await sendEntries([PAGE, ...Object.entries(names).map(([data, name]) => ({ name, data }))]);
    for (const path of Object.keys(names)) expect(String(await served(path))).toBe(path);
  });

  test('the page need not be index.html, and what is outside its folder is named', async () => {
    const { warnings } = await sendEntries([
      { name: 'README.html', data: 'Read me' },
      { name: 'web/Moon Hop.html', data: gameHtml('Moon') },
      { name: 'web/help/index.html', data: gameHtml('Help') },
    ]);
    expect(await paths()).toEqual(['Moon Hop.html', 'help/index.html']);
    expect(await (await fetch(`${product.url}/frame/${gameId}/`)).text()).toContain('<h1>Moon');
    expect(warnings).toEqual([expect.stringMatching(/web\/Moon Hop\.html.*1 file/)]);
  });
});

describe('bad input is refused, and nothing is stored', () => {
  beforeAll(makeGame);

  const beside = (...entries) =>
    rawZip([PAGE, { name: 'new.bin', data: randomBytes(99) }, ...entries]);
  const many = (count, folder) => Array.from({ length: count }, (_, at) => ({ name: folder + at }));
  const keeping = (data) => beside({ name: '.miradock-keep.json', data });

  test.each([
    ['an empty body', () => '', 'is empty'],
    ['a tar.gz', () => Buffer.from([0x1f, 0x8b, 8, 0]), 'as a zip'],
    ['a truncated zip', () => beside().subarray(0, -30), 'cut off'],
    [
      'a zip without its middle',
      () => Buffer.concat([beside().subarray(0, 50), beside().subarray(150)]),
      'cut off',
    ],
    ['an encrypted entry', () => beside({ name: 'a', flags: 1 }), 'without a password'],
    ['an unknown method', () => beside({ name: 'a', method: 14 }), 'Deflate'],
    ['a path that climbs', () => beside({ name: 'art/../../a' }), 'leads out'],
    ['one with backslashes', () => beside({ name: '..\\a' }), 'leads out'],
    ['an absolute path', () => beside({ name: '/a' }), 'leads out'],
    ['a drive', () => beside({ name: 'C:\\a' }), 'leads out'],
    ['a control character', () => beside({ name: 'a\0.png' }), 'printable'],
    ['a link', () => beside({ name: 'a', data: 'index.html', mode: 0o120777 }), 'is a link'],
    ['a name twice', () => beside({ name: 'a/b' }, { name: 'a\\b' }), 'twice'],
    ['too many files', () => beside(...many(19, 'a')), 'can have 20 files'],
    ['too many entries', () => beside(...many(300, '.git/')), 'can have 20 files'],
    [
      'too many bytes unpacked',
      () => beside({ name: 'a', data: Buffer.alloc(8 * MIB) }),
      'when unpacked',
    ],
    [
      'a size that is too small',
      () => beside({ name: 'a', data: Buffer.alloc(20 * MIB), size: 9 }),
      'does not match',
    ],
    [
      'a large one that is',
      () => beside({ name: 'a', data: Buffer.alloc(20 * MIB), size: MIB }),
      'does not match',
    ],
    [
      'a size that is too large',
      () => beside({ name: 'a', data: 'a', size: 999 }),
      'does not match',
    ],
    ['a wrong checksum', () => beside({ name: 'a', data: 'a', crc: 1 }), 'does not match'],
    ['no page', () => rawZip([{ name: 'a.js' }]), 'no HTML page'],
    ['no entries', () => rawZip([]), 'no HTML page'],
    ['two pages', () => rawZip([{ name: 'a.html' }, { name: 'b.html' }]), 'could start the Game'],
    ['a page that is too large', () => 'x'.repeat(3 * MIB + 1), 'page is over the limit'],
    ['a page that is not text', () => Buffer.from([0xc3, 0x28]), 'not UTF-8'],
    ['a damaged keep list', () => keeping('{'), 'JSON object'],
  ])('%s', async (_name, body, advice) => {
    const before = await storedCounts(product);
    expect(await put(await linkFor({ slug }), body())).toMatchObject({
      http: 422,
      code: 'validation_error',
      message: expect.stringContaining(advice),
    });
    expect(await storedCounts(product)).toEqual(before);
  });

  test("a keep list that names another Game's file", async () => {
    await publishFiles(creator, { 'index.html': gameHtml(), 'secret.txt': 'Secret' });
    const list = JSON.stringify({ 'mine.txt': contentOf(Buffer.from('Secret')).hash });
    expect((await put(await linkFor({ slug }), keeping(list))).message).toContain('does not hold');
  });

  test('a body over the limit, before it is sent or as soon as it passes it', async () => {
    const url = await linkFor({ slug });
    for (const [headers, bytes] of [
      [{ 'content-length': 500 * MIB }, 1],
      [{}, 11 * MIB],
    ]) {
      const unfinished = request(url, { method: 'PUT', headers }).on('error', () => undefined);
      unfinished.write(Buffer.alloc(bytes));
      const [answer] = await once(unfinished, 'response');
      expect([answer.statusCode, (await json(answer)).message]).toEqual([
        413,
        expect.stringContaining('8 MiB'),
      ]);
      unfinished.destroy();
    }
  });

  test('a connection that breaks, after which the URL still works', async () => {
    const [url, before] = [await linkFor({ slug }), await storedCounts(product)];
    const broken = request(url, {
      method: 'PUT',
      headers: { 'content-length': 9999, expect: '100-continue' },
    });
    await once(
      broken.on('error', () => undefined),
      'continue',
    );
    await new Promise((resolve) => broken.write(gameHtml('Half'), resolve));
    broken.destroy();
    expect((await put(url, gameHtml('Whole'))).http).toBe(200);
    expect((await storedCounts(product)).versions).toBe(before.versions + 1);
  });
});

test('a sandbox can upload drafts, within its quota', async () => {
  const { credential } = await registerSandbox(product.url);
  const sandbox = await connectAgent(product.url, credential, '1.x', true);
  const holding = (bytes) => zipOf({ 'index.html': gameHtml(), 'a.bin': randomBytes(bytes) });
  expect((await sandbox.refused('create_upload', { title: 'A', publish: true })).message).toMatch(
    /claim/i,
  );
  const { uploadUrl, maxBytes } = await sandbox.call('create_upload', { title: 'A' });
  const { status, gameId } = await put(uploadUrl, await holding(600_000));
  expect([status, maxBytes]).toEqual(['draft', MIB]);

  const [url, before] = [await linkFor({ gameId }, sandbox), await storedCounts(product)];
  for (const bytes of [600_000, 4 * MIB])
    expect((await put(url, await holding(bytes))).message).toContain('1 MiB of pages and files');
  expect((await put(url, await plain('red').png().toBuffer())).message).toMatch(/claim/i);
  expect(await storedCounts(product)).toEqual(before);
});
