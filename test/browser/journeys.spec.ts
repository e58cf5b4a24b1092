import { PHONE, probeGame, usePlayers } from '../support/browser.js';
import { board } from '../support/players.js';
import { createAdmin } from '../support/site.js';
import { PASSWORD } from '../support/visitor.js';

const site = usePlayers({ PUBLISH_REVIEW: 'true' });
let admin;

beforeAll(async () => {
  admin = await createAdmin(site.product);
});

async function approved(html, args) {
  const game = await site.publish(html, args);
  await admin.decide(game.gameId, 'approve');
  return game;
}

/** A browser that is used by the names of things, as a person would. */
async function visit(path, { account = undefined, device = {} } = {}) {
  const tab = await site.newPlayer({ device });
  const { page } = tab;
  await page.goto(site.url + path);
  if (account) await tab.enterPassword(account);
  const use = (role) => async (name) => {
    await page
      .getByRole(role, { name, exact: typeof name === 'string' })
      .first()
      .click();
    await page.waitForLoadState();
  };
  const sees = (text) => page.getByText(text).filter({ visible: true }).first().waitFor();
  const fill = (label, text) =>
    page
      .getByLabel(label, { exact: typeof label === 'string' })
      .filter({ visible: true })
      .fill(text);
  return { tab, page, follow: use('link'), press: use('button'), sees, fill };
}

test('a player on a phone searches, plays, signs up, reports, and reads the answer', async () => {
  const { gameId } = await approved(probeGame(`<script>show('running')</script>`), {
    title: 'Moon Golf',
    genreTags: ['sport'],
  });
  const { tab, page, follow, press, sees, fill } = await visit('/', { device: PHONE });
  await follow('sport');
  await fill('Search Games', 'golf');
  await page.keyboard.press('Enter');
  await sees('Games with “golf”');
  await follow(/Moon Golf/);
  await tab.shows('running');

  await follow('Sign in');
  await follow('Create an account');
  await tab.enterPassword({ username: 'grace' });
  await tab.shows('running');
  await page.locator('#play-about-toggle').click();
  await press('Report');
  await fill(/What happened/, 'The ball floats');
  await press('Send report');
  await sees('The Creator has your report');

  const [{ reportId }] = (await site.call('get_game_reports', { gameId })).reports;
  await site.call('update_game_report', {
    reportId,
    status: 'dismissed',
    creatorNote: 'It is the moon',
  });
  await site.call('add_game_member', { gameId, username: 'grace' });
  await press('grace');
  await follow('Shared with me');
  await sees('Moon Golf');
  await follow('My reports');
  await sees('It is the moon');
  await follow('Moon Golf');
  await follow(site.owner.username);
  expect(await page.locator('.cards strong').allTextContents()).toEqual(['Moon Golf']);
});

test('a Creator uploads, fixes, stages, publishes, rolls back and deletes', async () => {
  const account = await site.product.createCreator();
  const { tab, page, follow, press, sees, fill } = await visit('/app', { account });
  const send = async (script) => {
    const buffer = Buffer.from(probeGame(`<script>${script}</script>`));
    await page
      .getByLabel('Zip or HTML file')
      .setInputFiles({ name: 'game.html', mimeType: 'text/html', buffer });
    await press('Upload');
  };
  await follow('Upload a Game');
  await fill(/^Title/, 'By Hand');
  await send('show(');
  await sees('Line 5');
  await send(`show('one'); MiraDock.leaderboards.submit('best', 99)`);
  await follow("Go to the Game's page");
  await follow('Settings');
  await page.getByLabel('Status').selectOption('published');
  await press('Save');
  await sees('yet to approve');
  const { gameId } = await account.call('set_game_leaderboards', {
    slug: 'by-hand',
    boards: [board('best')],
  });
  await admin.decide(gameId, 'approve');

  await follow('Versions');
  await send(`show('two')`);
  await follow('Play it');
  await tab.shows('two');
  const plays = async (text) => {
    await tab.goto(`${site.url}/play/by-hand`);
    await tab.shows(text);
    await page.locator('#play-board-rows').getByText('99').waitFor();
    await page.goto(`${site.url}/app/games/${gameId}`);
  };
  await plays('one');
  await press('Publish staged');
  await plays('two');
  await follow('Versions');
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download' }).last().click();
  expect((await download).suggestedFilename()).toMatch(/^by-hand-\w{8}\.html$/);
  await press('Restore');
  await press('Publish staged');
  await plays('one');

  await follow('Leaderboards');
  await press('Remove');
  await press('Remove the score');
  await sees('No scores yet');
  await follow('Members');
  await fill('Username', '@Boss');
  await press('Add member');
  await press('Keep it for members');
  await sees('For members only');
  expect(await account.call('get_game', { gameId })).toMatchObject({
    accessMode: 'members',
    memberCount: 1,
  });

  await follow('Settings');
  await press('Delete');
  await fill(/^Type/, 'by-hand');
  await press('Delete for good');
  await sees('You have no Games yet');
  await follow('Account');
  await press('Delete account');
  await page.getByRole('dialog').getByLabel('Current password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: 'Sign in' }).waitFor();
});

test('an admin plays, rejects, approves, reads an abuse report, suspends and restores', async () => {
  const { gameId, playUrl } = await site.publish(probeGame(`<script>show('judged')</script>`), {
    title: 'Doubtful',
  });
  const { tab, page, follow, press, sees, fill } = await visit('/admin', { account: admin });
  await follow('Play it');
  await tab.shows('judged');
  await page.goBack();
  await press('Reject');
  await fill('Reason', 'Needs a description');
  await press('Reject it');
  await sees('Nothing is waiting');
  await site.call('update_game', { gameId, description: 'Here', publish: true });
  await page.reload();
  await press('Approve');
  await sees('Nothing is waiting');

  const guest = await visit(new URL(playUrl).pathname);
  await guest.follow('Report abuse to the admins');
  await guest.fill(/What is wrong/, 'It is rude');
  await guest.press('Send to the admins');
  await guest.sees('The admins have your report');

  await follow('Abuse reports');
  await press('Suspend the Game');
  await page.getByRole('textbox', { name: /^Reason/ }).fill('Rude');
  await press('Suspend doubtful');
  await sees('Game suspended');
  expect((await fetch(playUrl)).status).toBe(404);
  await page.goto(new URL('/admin/games', playUrl).href);
  await sees('Doubtful');
  await press('Restore');
  await sees('None is suspended');
  await follow('Audit log');
  const acts = await page.locator('.rows li').allTextContents();
  expect(acts.slice(0, 4).map((act) => act.split(' ')[1])).toEqual([
    'restored',
    'suspended',
    'approved',
    'rejected',
  ]);
});

test('on a small phone, the first screen has search and a Game, and signing in comes back to it', async () => {
  const genreTags = ['one', 'two', 'three', 'four', 'five'].map((word) => `genre ${word}`);
  await approved(probeGame(''), { title: 'First Screen', genreTags });
  const viewport = { width: 320, height: 568 };
  const { tab, page, follow, press } = await visit('/', { device: { ...PHONE, viewport } });
  for (const part of [
    page.getByRole('searchbox'),
    page.locator('.cards a').first(),
    page.getByRole('link', { name: 'Sign in' }),
  ]) {
    const { x, y, width, height } = await part.boundingBox();
    expect([x + width <= viewport.width, y + height <= viewport.height]).toEqual([true, true]);
  }
  const isCut = (chips) => chips.some((chip) => chip.scrollWidth > chip.clientWidth);
  expect(await page.locator('.chips a').evaluateAll(isCut)).toBe(false);
  await follow('Sign in');
  await tab.enterPassword();
  await page.waitForURL(`${site.url}/`);
  await press(site.owner.displayName);
  await follow('Purchases');
  await page.getByRole('heading', { name: 'Purchases' }).waitFor();
});
