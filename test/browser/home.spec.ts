import { violationsOn } from '../support/accessibility.js';
import { PHONE, usePlayers } from '../support/browser.js';
import { gameHtml } from '../support/games.js';
import { PASSWORD } from '../support/visitor.js';
import { until } from '../support/waiting.js';

const site = usePlayers();
const DEVICES = {
  phone: { ...PHONE, userAgent: 'Mozilla/5.0 (Linux; Android 14) Chrome/120 Mobile Safari/537.36' },
  desktop: { viewport: { width: 1280, height: 800 } },
};
const games = {};

beforeAll(async () => {
  for (const title of ['Alpha', 'Beta', 'Wide'])
    games[title] = await site.publish(gameHtml(), { title, genreTags: ['puzzle'] });
  await site.product.sql(`UPDATE games SET phone_problem = 'Too wide.' WHERE title = 'Wide'`);
});

const shelf = (page, name) => page.locator('section', { has: page.getByRole('heading', { name }) });
const card = (page, name, title) => shelf(page, name).getByRole('link', { name: title });
const titlesOn = async (page, name) => {
  await shelf(page, name).locator('a strong').first().waitFor();
  return shelf(page, name).locator('a strong').allTextContents();
};
const releaseOf = ({ gameId }) =>
  site.call('update_game', { gameId, html: gameHtml(String(Math.random())) });

describe.each(Object.keys(DEVICES))('on a %s', (name) => {
  const [device, isPhone] = [DEVICES[name], name === 'phone'];
  const openAbout = (page) => isPhone && page.getByRole('button', { name: 'About' }).click();

  test('a guest comes back to what they played, on a page that stays still, and keeps it at sign-up', async () => {
    const { testUrl } = await site.call('get_game', { gameId: games.Wide.gameId });
    const tab = await site.open(games.Alpha.playUrl, { device });
    const { page } = tab;
    await openAbout(page);
    await card(page, 'More like this', 'Beta').click();
    await page.waitForURL(games.Beta.playUrl);
    await tab.loaded();
    await tab.goto(testUrl);
    await releaseOf(games.Alpha);

    let answer;
    const held = new Promise((resolve) => (answer = resolve));
    await page.route('**/played?*', (route) => held.then(() => route.continue()));
    await page.goto(site.url);
    const placeOfPopular = () => shelf(page, 'Popular').boundingBox();
    const before = await placeOfPopular();
    answer();
    expect(await titlesOn(page, 'Continue playing')).toEqual(['Beta', 'Alpha']);
    expect(await placeOfPopular()).toEqual(before);
    expect(await card(page, 'Continue playing', 'Updated').textContent()).toContain('Alpha');
    expect(await violationsOn(page)).toEqual([]);

    await page.getByRole('button', { name: 'Remove Beta' }).click();
    await page.reload();
    expect(await titlesOn(page, 'Continue playing')).toEqual(['Alpha']);

    await page.goto(`${site.url}/signup`);
    await page.getByLabel('Username').fill(`new-on-${name}`);
    await page.getByLabel('Password').fill(PASSWORD);
    await page.keyboard.press('Enter');
    await page.waitForURL(`${site.url}/`);
    expect(await titlesOn(page, 'Continue playing')).toEqual(['Alpha']);
    await page.getByRole('button', { name: 'Remove Alpha' }).click();
    await page.getByRole('heading', { name: 'Continue playing' }).waitFor({ state: 'hidden' });
    await page.reload();
    expect(await page.locator('#played').isHidden()).toBe(true);
    expect(tab.errors).toEqual([]);
  });

  test('a player finds their Like, and the marks for a release and an answer, which clear', async () => {
    const { gameId, playUrl } = games.Alpha;
    const tab = await site.openAs(await site.product.createAccount(), playUrl, { device });
    const { page } = tab;
    await openAbout(page);
    await page.locator('#play-like').click();
    await page.locator('#play-report-open').click();
    await page.locator('#play-report-text').fill('It is too hard.');
    await page.locator('#play-report-send').click();
    const { reportId } = await until(
      async () => (await site.call('get_game_reports', { gameId, status: 'open' })).reports[0],
    );
    await site.call('update_game_report', {
      reportId,
      status: 'resolved',
      creatorNote: 'Easier now.',
    });
    await releaseOf(games.Alpha);

    await page.goto(site.url);
    expect(await violationsOn(page)).toEqual([]);
    await page.getByRole('link', { name: 'Read the answer' }).click();
    await page.getByText('New answer').waitFor();
    await page.goto(site.url);
    await page.getByRole('link', { name: 'All liked Games' }).click();
    await page.getByRole('link', { name: 'Updated' }).click();
    await page.locator('#play-like[aria-pressed=true]').waitFor({ state: 'attached' });
    await page.goto(site.url);
    expect(await titlesOn(page, 'Liked')).toEqual(['Alpha']);
    expect(await page.locator('main').innerText()).not.toMatch(/Updated|has answered/);
  });

  test(`a Game that does not fit a phone is ${isPhone ? 'marked and last' : 'like any other'}`, async () => {
    const { page } = await site.newPlayer({ device });
    await page.goto(site.url);
    expect((await titlesOn(page, 'Popular')).at(isPhone ? -1 : 0)).toBe('Wide');
    expect(await page.getByText('Needs a big screen').isVisible()).toBe(isPhone);
    await page.goto(games.Wide.playUrl);
    expect(await page.getByText('This Game needs a big screen').isVisible()).toBe(isPhone);
    expect(await violationsOn(page)).toEqual([]);
  });

  test("the docs' menu is on the first screen", async () => {
    const { page } = await site.newPlayer({ device });
    await page.goto(`${site.url}/docs`);
    const button = page.getByRole('button', { name: 'Docs menu' });
    expect(await button.isVisible()).toBe(isPhone);
    if (isPhone) {
      expect((await button.boundingBox()).y).toBeLessThan(120);
      await button.click();
    }
    expect(await violationsOn(page)).toEqual([]);
    await page.locator('aside a[href="/docs/connect"]').click();
    await page.waitForURL('**/docs/connect');
  });
});

test('a small phone has search and a Game on its first screen, and a way home when it is held sideways', async () => {
  const { page } = await site.open(games.Alpha.playUrl, {
    device: { ...PHONE, viewport: { width: 568, height: 320 } },
  });
  for (const control of await page.locator('.play-bar .play-control:visible').all()) {
    const { y, height } = await control.boundingBox();
    expect([y >= 0, y + height <= 320]).toEqual([true, true]);
  }
  await page.getByRole('link', { name: 'Home' }).click();
  await page.setViewportSize({ width: 320, height: 568 });
  for (const part of [page.locator('main .search'), card(page, 'Continue playing', 'Alpha')]) {
    await part.waitFor();
    const { y, height } = await part.boundingBox();
    expect(y + height).toBeLessThan(568);
  }
});
