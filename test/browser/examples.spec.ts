import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { readExamples } from '../../scripts/demo-examples.js';
import { PHONE } from '../support/browser.js';
import { launchChromium } from '../support/chromium.js';
import { createMigratedDatabase } from '../support/databases.js';
import { connectAgent } from '../support/mcp-clients.js';
import { PlayTab } from '../support/play-tab.js';
import { freePort } from '../support/ports.js';
import { spawnNode } from '../support/processes.js';
import { until } from '../support/waiting.js';

const DEMO = fileURLToPath(new URL('../../scripts/demo.js', import.meta.url));
const DESKTOP = { viewport: { width: 900, height: 600 } };
const examples = await readExamples();
let database, port, demo, agent, browser;

const memoryPath = () => join(database.env.DATA_DIR, 'demo.json');
const keptToken = async () => JSON.parse(await readFile(memoryPath(), 'utf8')).token;
const getGame = (slug) => agent.call('get_game', { slug });

async function startDemo() {
  demo = spawnNode([DEMO], { ...database.env, PORT: String(port) });
  await demo.printed('Press Ctrl-C');
  agent = await connectAgent(`http://127.0.0.1:${port}`, await keptToken());
}

async function stopDemo() {
  await agent?.client.close();
  return demo?.stop('SIGINT');
}

beforeAll(async () => {
  [database, port] = await Promise.all([createMigratedDatabase(), freePort()]);
  browser = await launchChromium();
  await startDemo();
});
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(async () => {
  await Promise.all([browser?.close(), stopDemo()]);
  await database?.drop();
});

it('prints the first admin, and keeps its own token private', async () => {
  expect(demo.output.stdout).toMatch(/Username +admin/);
  expect(demo.output.stdout).not.toContain(await keptToken());
  expect((await stat(memoryPath())).mode & 0o077).toBe(0);
});

it.each(examples)('$slug validates clean, and is published whole', async (example) => {
  const report = await agent.call('validate_game', { html: example.html });
  expect(report).toMatchObject({ ok: true, errors: [], warnings: [] });

  const game = await getGame(example.slug);
  expect(game).toMatchObject({
    ...example.game,
    status: 'published',
    imageSource: 'upload',
    leaderboards: example.boards,
    skus: example.skus,
  });
  expect(game.achievements ?? []).toEqual(example.achievements);
  expect(demo.output.stdout).toContain(game.playUrl);

  const cover = Buffer.from(example.cover, 'base64');
  expect(await sharp(cover).metadata()).toMatchObject({ width: 1280, height: 720 });
  expect(cover.length).toBeLessThan(60_000);
});

async function open(url, device) {
  const context = await browser.newContext(device);
  context.setDefaultTimeout(30_000);
  const play = new PlayTab(await context.newPage(), undefined, []);
  await play.goto(url);
  return play;
}

const saved = (play, key) => until(() => play.evaluate((key) => localStorage.getItem(key), key));

const scoreOnBoard = async ({ page }) =>
  Number(
    await page
      .locator('#play-board-rows tr', { hasText: 'Tester' })
      .locator('td')
      .last()
      .textContent(),
  );

async function snapshotOffered({ page }, act) {
  const [response] = await Promise.all([page.waitForResponse('**/api/play/snapshot'), act()]);
  expect(response.status()).toBe(200);
}

/** Puts a finger on whatever is at an element's middle, moves it by `dx` and `dy`, and lifts it. */
async function touch(play, selector, dx = 0, dy = 0) {
  await play.game.locator(selector).waitFor();
  const { x, y, width, height } = await play.game.locator(selector).boundingBox();
  const at = (part) => [{ x: x + width / 2 + dx * part, y: y + height / 2 + dy * part }];
  const devtools = await play.page.context().newCDPSession(play.page);
  const send = (type, touchPoints) =>
    devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
  await send('touchStart', at(0));
  if (dx || dy) await send('touchMove', at(1));
  await send('touchEnd', []);
}

// No step below has to land at a certain moment, so a slow machine only takes longer.
describe.each([
  ['keyboard', DESKTOP],
  ['touch', PHONE],
])('by %s', (input, device) => {
  const byTouch = input === 'touch';
  const openTest = async (slug) => open((await getGame(slug)).testUrl, device);
  const choose = (locator) =>
    byTouch ? locator.tap() : locator.filter({ visible: true }).press('Enter');
  const start = (play, button) =>
    byTouch ? play.game.locator(button).tap() : play.page.keyboard.press('Space');

  it('Wisp Lasso: a first loop scores, saves and offers a snapshot, and Pause stops it', async () => {
    const play = await openTest('wisp-lasso');
    await start(play, '#play');
    await snapshotOffered(play, () =>
      byTouch ? touch(play, '#first-wisp') : play.page.keyboard.down('ArrowRight'),
    );
    expect(Number(await saved(play, 'best'))).toBeGreaterThanOrEqual(10);

    await play.page.locator('#play-pause').click();
    await until(() => play.evaluate('paused'));
    const secondsLeft = await play.evaluate('secondsLeft');
    await play.page.waitForTimeout(200);
    expect(await play.evaluate('secondsLeft')).toBe(secondsLeft);
    expect(play.errors).toEqual([]);
  });

  it('Maple Rake: a garden at par saves three stars, and puts them on the board', async () => {
    const play = await openTest('maple-rake');
    const strokes = [
      ['ArrowRight', 60, 0],
      ['ArrowDown', 0, 60],
      ['ArrowLeft', -60, 0],
    ];
    for (const [index, [key, dx, dy]] of strokes.entries()) {
      await (byTouch ? touch(play, 'canvas', dx, dy) : play.page.keyboard.press(key));
      await play.game.getByText(`Strokes ${index + 1}`).waitFor();
    }
    expect(JSON.parse(await saved(play, 'progress'))).toEqual({ garden: 2, stars: 3 });
    expect(await scoreOnBoard(play)).toBe(3);
    await play.page
      .locator('#play-achievement-count', { hasText: '2 of 4' })
      .waitFor({ state: 'attached' });
    await start(play, '#next');
    await play.game.getByText('Garden 2').waitFor();
    expect(play.errors).toEqual([]);
  });

  it('Dusk Skipper: a timed press skips, and a bought second wind carries the throw on', async () => {
    const play = await openTest('dusk-skipper');
    // The test takes over the Game's clock, so that its press is on time at any speed.
    await play.evaluate('new Promise((stopped) => (requestAnimationFrame = () => stopped()))');
    const runToLanding = () => play.evaluate('update(hop.seconds + 0.2)');
    await start(play, '#throw');
    await play.game.locator('#throw').waitFor({ state: 'hidden' });
    await play.evaluate('update(hop.seconds - 0.1)');
    await (byTouch ? touch(play, 'canvas') : play.page.keyboard.press('Space'));
    await until(() => play.evaluate('hop.press !== null'));
    await runToLanding();
    await runToLanding();
    await play.game.getByText('1 skip.').waitFor();
    const firstThrow = Number(await saved(play, 'best'));

    const offer = (name) => play.game.locator('#shop').getByRole('button', { name });
    for (const [name, sign] of [
      ['Moonstone', () => offer('Moonstone').waitFor({ state: 'detached' })],
      ['Second wind', () => offer('(have 1)').waitFor()],
    ]) {
      await choose(offer(name));
      await choose(play.page.locator('#play-purchase-choices button'));
      await sign();
    }
    await choose(play.game.locator('#rescue'));
    await play.game.locator('#rescue').waitFor({ state: 'hidden' });
    await runToLanding();
    await until(async () => (await scoreOnBoard(play)) > firstThrow);
    const held = await play.evaluate('MiraDock.store.entitlements()');
    expect(held.filter(({ quantity }) => quantity > 0)).toMatchObject([{ sku: 'moonstone' }]);
    expect(play.errors).toEqual([]);
  });
});

it('Dusk Skipper shows its shop at the printed test link, and hides it in the live Game', async () => {
  const [, testUrl] = /Try a shop[^]*?Dusk Skipper +(\S+)/.exec(demo.output.stdout);
  await (await open(testUrl, PHONE)).game.locator('#shop').waitFor();

  const live = await open((await getGame('dusk-skipper')).playUrl, PHONE);
  await live.evaluate('loadShop()');
  expect(await live.game.locator('#shop').isHidden()).toBe(true);
});

it('a second run keeps its token, and sends again only what differs', async () => {
  const [changed, ...others] = examples.map(({ slug }) => slug);
  await agent.call('update_game', { slug: changed, title: 'Other', html: examples[1].html });
  const stored = async (slug) => {
    const { gameId, currentVersionId, imageUrl } = await getGame(slug);
    return { gameId, currentVersionId, imageUrl };
  };
  const everything = async () => [await keptToken(), await Promise.all(others.map(stored))];
  const before = await everything();

  expect(await stopDemo()).toMatchObject({ code: 0 });
  await startDemo();
  expect(await everything()).toEqual(before);
  expect(await getGame(changed)).toMatchObject({ title: examples[0].game.title, versionCount: 3 });
});
