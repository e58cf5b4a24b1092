import { PHONE, probeGame, usePlayers } from '../support/browser.js';

const site = usePlayers();

const counter = (label) =>
  probeGame(`<script>show('${label} ' + (localStorage.coins ?? 0))</script>`);

async function openGame(options) {
  const { gameId, playUrl } = await site.publish(counter('first'));
  const call = (name, args = {}) => site.call(name, { gameId, ...args });
  const play = await site.open(playUrl, options);
  const { page } = play;
  await page.locator('#play-like-count', { hasText: /\d/ }).waitFor({ state: 'attached' });
  /** The page reports whenever its visibility changes, which spares the wait for its timer. */
  const heartbeat = async () => {
    const answer = page.waitForResponse((response) => response.url().endsWith('/time'));
    await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
    await (await answer).finished();
  };
  const update = async (label) => {
    await call('update_game', { html: counter(label) });
    await heartbeat();
  };
  const notice = page.getByRole('button', { name: 'New version' });
  return { play, page, call, heartbeat, update, notice };
}

test('an open play is told of a new version, and goes on undisturbed until the player loads it', async () => {
  const { play, page, call, heartbeat, update, notice } = await openGame({ device: PHONE });
  const { currentVersionId: first } = await call('get_game');
  const frameBox = await page.locator('iframe').boundingBox();
  await play.evaluate(() => {
    window.upsets = [];
    for (const type of ['blur', 'resize']) addEventListener(type, () => upsets.push(type));
    MiraDock.on('pause', () => upsets.push('pause'));
  });

  await update('second');
  await notice.waitFor();
  expect(await page.locator('iframe').boundingBox()).toEqual(frameBox);
  expect((await notice.boundingBox()).y).toBeGreaterThanOrEqual(frameBox.y + frameBox.height);
  await call('release_game', { versionId: first });
  await heartbeat();
  await notice.waitFor({ state: 'hidden' });
  expect(await play.evaluate(() => window.upsets)).toEqual([]);

  await update('third');
  await notice.waitFor();
  await play.evaluate(() => void setTimeout(() => location.reload()));
  await play.shows('third 0');
  await heartbeat();
  expect(await notice.isVisible()).toBe(false);

  await update('fourth');
  await page.getByRole('button', { name: 'Not now' }).click();
  await heartbeat();
  expect(await notice.isVisible()).toBe(false);

  await update('fifth');
  await play.evaluate(() => (localStorage.coins = 7));
  await Promise.all([page.waitForEvent('load'), notice.click()]);
  await play.shows('fifth 7');
  expect(play.errors).toEqual([]);
});

test('a save that the browser cannot store also reaches the new version', async () => {
  const beforeLoad = () => {
    IDBFactory.prototype.open = () => {
      throw new DOMException('Storage is off', 'SecurityError');
    };
  };
  const { play, update, notice } = await openGame({ beforeLoad });
  await play.evaluate(() => (localStorage.coins = 7));
  await update('second');
  await notice.click();
  await play.shows('second 7');
  expect(await notice.isVisible()).toBe(false);
});
