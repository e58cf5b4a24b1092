import { readFileSync } from 'node:fs';
import { violationsOn } from '../support/accessibility.js';
import { PHONE, probeGame, usePlayers } from '../support/browser.js';
import { DAILY_RULES, gameWithRules } from '../support/matches.js';
import { board, openPlay } from '../support/players.js';
import { signedInVisitor } from '../support/visitor.js';
import { until } from '../support/waiting.js';

const guide = readFileSync('docs/guides/achievements.md', 'utf8');
const blockOf = (language) => new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``).exec(guide)[1];
const { achievements: DEFINED } = JSON.parse(blockOf('json'));

const site = usePlayers();
let gameId, playUrl, testUrl;

beforeEach(async () => {
  ({ gameId, playUrl, testUrl } = await site.publish(probeGame('')));
  await site.call('set_game_achievements', { gameId, achievements: DEFINED });
  await site.call('set_game_leaderboards', { gameId, boards: [board('best', { name: 'Stars' })] });
});

const unlock = (play, key) =>
  play.evaluate((given) => MiraDock.achievements.unlock(given).catch(({ code }) => code), key);
const keysOf = (play) =>
  play.evaluate(async () =>
    (await MiraDock.achievements.list()).flatMap(({ key, unlocked }) => (unlocked ? key : [])),
  );
const submit = (play, score) =>
  play.evaluate((given) => MiraDock.leaderboards.submit('best', given), score);
const toast = (play, text) => play.page.locator('#play-toasts[aria-live] p', { hasText: text });

function requestsOf({ page }, ending) {
  const seen = [];
  page.on('request', (request) => request.url().endsWith(ending) && seen.push(request));
  return seen;
}

async function scoreAsRival(score) {
  const visitor = await signedInVisitor(site.url, await site.product.createAccount());
  await (await openPlay(visitor, playUrl)).call('boards/submit', { boardId: 'best', score });
}

test("a guest's unlocks show once, survive a reload, and go only to the first who signs in", async () => {
  const [ann, bob] = [await site.product.createAccount(), await site.product.createAccount()];
  const play = await site.open(playUrl, { device: PHONE });
  const sent = requestsOf(play, 'achievements/unlock');
  expect(await Promise.all([unlock(play, 'moon'), unlock(play, 'moon')])).toEqual([
    { isNew: true, recorded: false },
    { isNew: false, recorded: false },
  ]);
  expect(await toast(play, 'Moonstruck').allTextContents()).toEqual([
    'Unlocked: Moonstruck Catch the moon.',
  ]);
  const mistakes = [await unlock(play, 'typo'), await unlock(play, 'typo'), await unlock(play, 7)];
  expect([mistakes, sent.length]).toEqual([['not_found', 'not_found', 'invalid_argument'], 2]);

  await play.goto(playUrl);
  expect((await unlock(play, 'moon')).isNew).toBe(false);
  await play.page.getByRole('button', { name: 'Scores' }).tap();
  await play.page.getByText('Achievements 1 of 2').tap();
  await play.page.getByRole('listitem').filter({ hasText: 'Moonstruck' }).waitFor();
  await play.page.getByText('to collect achievements').waitFor();
  expect(await violationsOn(play.page)).toEqual([]);

  await play.signIn(playUrl, ann);
  expect(await keysOf(play)).toEqual(['moon']);
  await play.page.context().clearCookies();
  await play.goto(playUrl);
  expect(await keysOf(play)).toEqual([]);
  await play.signIn(playUrl, bob);
  expect([await keysOf(play), play.errors]).toEqual([[], []]);
});

test('an unlock made offline arrives later, and the open panel follows', async () => {
  const play = await site.openAs(await site.product.createAccount(), playUrl);
  await play.page.getByText('Achievements 0 of 2').click();
  await play.page.getByText('Secret achievement').waitFor();
  await play.page.context().setOffline(true);
  expect(await unlock(play, 'moon')).toEqual({ isNew: true, recorded: false });
  await play.page.getByText(/Your achievement .* will be sent/).waitFor();
  await play.page.context().setOffline(false);
  await play.page.getByText('Unlocked · 100% of players').waitFor();
  expect(await unlock(play, 'moon')).toEqual({ isNew: false, recorded: true });
  expect(await violationsOn(play.page)).toEqual([]);
});

test("the guide's example runs at a test link, which leaves nothing behind", async () => {
  const play = await site.open(testUrl);
  await play.evaluate(`(async () => { ${blockOf('js')} })()`);
  await play.game.getByText('1 of 2').waitFor();
  await play.goto(testUrl);
  expect(await keysOf(play)).toEqual([]);
});

test('a rank shows over a fullscreen Game, takes neither focus nor clicks, and goes', async () => {
  await scoreAsRival(10);
  const play = await site.open(playUrl, { device: { reducedMotion: 'reduce' } });
  await play.page.locator('#play-board-rows tr').waitFor();
  await play.page.getByRole('button', { name: 'Fullscreen', exact: true }).click();
  await play.page.waitForFunction(() => document.fullscreenElement);
  await submit(play, 5);
  const shown = toast(play, 'You would be #2 on Stars');
  const facts = await shown.evaluate((box) => {
    const { x, y, width, height } = box.getBoundingClientRect();
    return {
      isInFullscreen: document.fullscreenElement.contains(box),
      under: document.elementFromPoint(x + width / 2, y + height / 2).tagName,
      focused: document.activeElement.tagName,
      animation: getComputedStyle(box).animationName,
    };
  });
  expect(facts).toEqual({
    isInFullscreen: true,
    under: 'IFRAME',
    focused: 'IFRAME',
    animation: 'none',
  });
  await submit(play, 20);
  expect(await toast(play, 'Stars').allTextContents()).toEqual([expect.stringContaining('#1')]);
  await toast(play, 'Stars').waitFor({ state: 'detached' });
});

test("a guest sees a match's rank and achievement, and has both after signing in", async () => {
  const html = gameWithRules(
    DAILY_RULES.replace('winners: [1],', `$& achievements: { won: [1] },`),
  );
  await site.call('update_game', { gameId, html });
  await site.call('set_game_leaderboards', { gameId, boards: [board('fewest')] });
  const achievements = [{ key: 'won', name: 'Victor', rulesOnly: true }];
  await site.call('set_game_achievements', { gameId, achievements });
  const play = await site.open(playUrl);
  expect(await unlock(play, 'won')).toBe('invalid_argument');
  await play.evaluate(async () => (await MiraDock.matches.create()).move('guess', true));
  await Promise.all(
    ['Unlocked: Victor', 'You would be #1'].map((text) => toast(play, text).waitFor()),
  );
  await play.signIn(playUrl, await site.product.createAccount());
  expect(await keysOf(play)).toEqual(['won']);
  expect(await play.page.locator('#play-outbox').textContent()).toBe('');
});

test('what rules gave a guest reaches their account after the match is gone', async () => {
  const html = gameWithRules(
    DAILY_RULES.replace('winners: [1],', `$& achievements: { moon: [1] },`),
  );
  await site.call('update_game', { gameId, html });
  const play = await site.open(playUrl);
  await play.evaluate(async () => (await MiraDock.matches.create()).move('guess', true));
  await toast(play, 'Moonstruck').waitFor();
  await site.product.sql('DELETE FROM matches WHERE game_id = $1', [gameId]);
  await play.signIn(playUrl, await site.product.createAccount());
  expect(await keysOf(play)).toEqual(['moon']);
});

test('a board refreshes while it is seen, and not while it is closed or its tab is hidden', async () => {
  const play = await site.newPlayer({ device: PHONE });
  const { page } = play;
  await page.clock.install();
  const asked = requestsOf(play, 'boards/panel');
  await play.goto(playUrl);
  await page.getByText('No scores yet.').waitFor({ state: 'attached' });
  const hasRows = (count) =>
    until(async () => (await page.locator('#play-board-rows tr').count()) === count);
  const setHidden = (value) =>
    page.evaluate((given) => {
      Object.defineProperty(document, 'hidden', { value: given, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  /** A request that the wait caused would be seen before the one that follows it. */
  async function requestsAfterAWait() {
    await page.clock.fastForward(31_000);
    await page.evaluate(() => fetch('/robots.txt'));
    return asked.length;
  }

  await scoreAsRival(1);
  expect(await requestsAfterAWait()).toBe(1);
  await page.getByText('Scores', { exact: true }).tap();
  await hasRows(1);
  await scoreAsRival(2);
  expect(await requestsAfterAWait()).toBe(3);
  await hasRows(2);
  await setHidden(true);
  await scoreAsRival(3);
  expect(await requestsAfterAWait()).toBe(3);
  await setHidden(false);
  await hasRows(3);
});
