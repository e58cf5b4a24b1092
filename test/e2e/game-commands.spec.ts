import { randomBytes } from 'node:crypto';
import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gameHtml } from '../support/games.js';
import { freePort } from '../support/ports.js';
import { command, runCommand } from '../support/processes.js';
import { useProduct } from '../support/product.js';
import { servedFile } from '../support/stored-files.js';
import { zipOf } from '../support/zips.js';

const BROKEN = gameHtml().replace('ready();', 'ready(;');
const product = useProduct();
const folder = await mkdtemp(join(tmpdir(), 'miradock-test-'));
let creator, env;

beforeAll(async () => {
  creator = await product.createCreator();
  env = { MIRADOCK_URL: product.url, MIRADOCK_TOKEN: creator.token };
});
afterAll(() => rm(folder, { recursive: true }));

async function saved(name, content) {
  const path = join(folder, name);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
  return path;
}

test('validate needs no server, prints file:line: message, and exits by what it found', async () => {
  const [good, bad] = [await saved('good.html', gameHtml()), await saved('bad.html', BROKEN)];
  expect(await runCommand(['validate', good], {})).toMatchObject({ code: 0, stderr: '' });
  const binary = await saved('binary.html', Buffer.from([0xff, 0xfe, 0xd8]));
  const { code, stdout, stderr } = await runCommand(['validate', binary, bad, good], {});
  expect(stderr).toContain(`${binary}:1: error: `);
  expect([code, stdout]).toEqual([1, expect.stringContaining(`${bad}:5: error: `)]);
});

test('publish creates a Game, then updates it or stages a change', async () => {
  const path = await saved('Moon Hop/dist/index.html', `\uFEFF${gameHtml('Café')}`);
  const source = async (version) =>
    (await creator.call('get_game_source', { slug: 'moon-hop', version })).text;
  const printed = await command(['publish', path], env);
  const { gameId, playUrl, title, status } = await creator.call('get_game', { slug: 'moon-hop' });
  expect([title, status, await source()]).toEqual(['Test', 'published', gameHtml('Café')]);
  expect(printed).toContain(`Live at ${playUrl}`);

  await writeFile(path, gameHtml('Second'));
  await command(['publish', path, '--url', `${product.url}/mcp/all`, '--token', creator.token], {});
  await writeFile(path, gameHtml('Third'));
  await command(['publish', path, '--stage'], env);
  expect([await source(), await source('staged')]).toEqual([gameHtml('Second'), gameHtml('Third')]);

  await creator.call('update_game', { gameId, slug: 'moon-leap' });
  expect((await runCommand(['publish', path], env)).stderr).toContain('--slug moon-leap');
  await creator.call('update_game', { gameId, publish: false });
  expect(await command(['publish', path, '--slug', 'moon-leap', '--publish'], env)).toMatch(
    /Updated the Game moon-leap[^]*Live at/,
  );
});

test.each([
  ['a broken Game', BROKEN, async () => ({}), /:5: error: [^]*Nothing was saved/],
  ['no token', gameHtml(), async () => ({ MIRADOCK_TOKEN: '' }), /Set MIRADOCK_TOKEN/],
  ['a wrong token', gameHtml(), async () => ({ MIRADOCK_TOKEN: 'wrong' }), /unknown or revoked/],
  [
    'no server',
    gameHtml(),
    async () => ({ MIRADOCK_URL: `http://127.0.0.1:${await freePort()}` }),
    /Check the URL/,
  ],
])('publish with %s fails, and says why', async (_name, html, change, message) => {
  const path = await saved('refused.html', html);
  const { code, stdout, stderr } = await runCommand(['publish', path], {
    ...env,
    ...(await change()),
  });
  expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(message)]);
  expect((await creator.refused('get_game', { slug: 'refused' })).code).toBe('not_found');
});

describe('a folder or a zip', () => {
  const PAGE = `${gameHtml()}<script src="main.js"></script>`;

  test('validate names the file of each finding, and goes on after a bad archive', async () => {
    const files = { 'index.html': PAGE, 'main.js': '\n(' };
    for (const [name, text] of Object.entries(files)) await saved(`broken/${name}`, text);
    const zip = await zipOf(files);
    const paths = [
      await saved('cut.zip', zip.subarray(0, -9)),
      join(folder, 'broken'),
      await saved('broken.zip', zip),
    ];
    const { code, stdout, stderr } = await runCommand(['validate', ...paths], {});
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining(`${paths[0]}: error: The zip is cut off`),
    ]);
    for (const path of paths.slice(1)) expect(stdout).toContain(`${path}/main.js:2: error: `);
  });

  test('publish shows progress, and then sends only what changed', async () => {
    const music = randomBytes(1_500_000);
    const files = {
      'index.html': PAGE,
      'main.js': '1',
      'old.txt': 'Old',
      'a/music.ogg': music,
      '.env': 'KEY=1',
    };
    for (const [name, data] of Object.entries(files)) await saved(`sky/dist/${name}`, data);
    const dist = join(folder, 'sky/dist');
    const created = await runCommand(['publish', dist], env);
    expect(created.stderr).toMatch(/Sending 4 of 4 files[^]*Sent 50% of 1.4 MiB[^]*Sent 100%/);
    expect(created.stdout).toContain('Created the Game sky.');

    await saved('sky/dist/main.js', '2');
    await rm(join(dist, 'old.txt'));
    expect((await runCommand(['publish', dist], env)).stderr).toMatch(
      /Sending 1 of 3 files[^]*Sent 100% of \d+ bytes/,
    );
    const { gameId } = await creator.call('get_game', { slug: 'sky' });
    const served = (path) => servedFile(product.url, gameId, path);
    expect([
      String(await served('main.js')),
      await served('old.txt'),
      await served('.env'),
    ]).toEqual(['2', 404, 404]);

    const zip = await saved(
      'sky.zip',
      await zipOf({ 'w/index.html': gameHtml(), 'w/moved.ogg': music }),
    );
    expect((await runCommand(['publish', zip], env)).stderr).toContain('Sending 1 of 2 files');
    expect(music.equals(await served('moved.ogg'))).toBe(true);
  });

  test('publish follows no link, and prints the findings of a refusal', async () => {
    const page = await saved('linked/index.html', PAGE);
    const [linked, script] = [dirname(page), await saved('linked/main.js', '(')];
    const refusal = await runCommand(['publish', linked], env);
    expect([refusal.code, refusal.stdout]).toEqual([
      1,
      expect.stringContaining(`${script}:1: error: `),
    ]);
    await symlink(page, join(linked, 'copy.txt'));
    expect((await runCommand(['publish', linked], env)).stderr).toContain('is a link');
  });
});
