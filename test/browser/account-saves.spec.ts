import { probeGame, usePlayers } from '../support/browser.js';
import { until } from '../support/waiting.js';

const site = usePlayers();
let player, gameId, playUrl;

const publish = async (script = '') =>
  ({ gameId, playUrl } = await site.publish(probeGame(`<script>${script}</script>`)));

beforeEach(async () => {
  player = await site.product.createAccount();
  await publish();
});

const savesIn = (play) => play.evaluate(() => ({ ...localStorage }));
const write = (play, saves) =>
  play.evaluate((saves) => Object.assign(localStorage, saves) && MiraDock.ready(), saves);
const onServer = (text) =>
  until(async () => {
    const rows = await site.product.sql('SELECT entries FROM saves WHERE game_id = $1', [gameId]);
    return rows[0]?.entries.includes(text);
  }, 20);

it('localStorage and MiraDock.storage follow a player to another device, and nobody else', async () => {
  const laptop = await site.openAs(player, playUrl);
  await laptop.evaluate(async () => {
    localStorage.gone = 1;
    await MiraDock.storage.remove('gone');
    localStorage.level = 3;
    await MiraDock.storage.set('bag', { keys: ['🗝', '\0'] });
  });
  await onServer('bag');
  const phone = await site.openAs(player, playUrl);
  const read = () => Promise.all(['level', 'gone', 'bag'].map((key) => MiraDock.storage.get(key)));
  expect(await phone.evaluate(read)).toEqual([3, null, { keys: ['🗝', '\0'] }]);
  await laptop.page.getByRole('button', { name: player.displayName }).click();
  await laptop.page.getByRole('button', { name: 'Sign out' }).click();
  await laptop.signIn(playUrl, await site.product.createAccount());
  expect(await savesIn(laptop)).toEqual({});
});

it('a guest’s saves carry over at sign-in, and overwrite nothing', async () => {
  await write(await site.openAs(player, playUrl), { level: 'nine' });
  await onServer('nine');
  const guest = await site.open(playUrl);
  await write(guest, { level: 'one', sound: 'off' });
  await guest.signIn(playUrl, player);
  expect(await savesIn(guest)).toEqual({ level: 'nine', sound: 'off' });
  await onServer('off');
  expect(await savesIn(await site.openAs(player, playUrl))).toEqual({
    level: 'nine',
    sound: 'off',
  });
});

it.each([
  ['just before the tab closes', 'onkeydown = () => { save(); show("saved") }'],
  ['as the tab closes', 'onbeforeunload = save; onkeydown = () => show("saved")'],
])('a write made %s reaches the server', async (_, script) => {
  await publish(`function save() { localStorage.last = 'goodbye' } ${script}`);
  const play = await site.openAs(player, playUrl);
  await play.page.keyboard.press('s');
  await play.shows('saved');
  await play.page.close({ runBeforeUnload: true });
  await onServer('goodbye');
  expect(await savesIn(await site.openAs(player, playUrl))).toEqual({ last: 'goodbye' });
});

it('a write that could not be sent goes on the next visit, unless a later one has won', async () => {
  const laptop = await site.openAs(player, playUrl);
  await laptop.page.context().route('**/saves/write', (route) => route.abort());
  await write(laptop, { level: 'old', big: 'x'.repeat(500_000) });
  await write(await site.openAs(player, playUrl), { level: 'newer' });
  await onServer('newer');
  await laptop.goto(playUrl);
  await laptop.page.context().unroute('**/saves/write');
  await onServer('xxx');
  const saves = await savesIn(await site.openAs(player, playUrl));
  expect([saves.level, saves.big.length]).toEqual(['newer', 500_000]);
});

it('MiraDock.storage shares the quota, and refuses what JSON cannot hold', async () => {
  const play = await site.openAs(player, playUrl);
  const failures = await play.evaluate(() => {
    localStorage.half = 'x'.repeat(600_000);
    const failure = (value) => MiraDock.storage.set('k', value).catch((e) => `${e.name} ${e.code}`);
    return Promise.all([localStorage.half, 1n, undefined].map(failure));
  });
  expect(failures).toEqual([
    'QuotaExceededError quota_exceeded',
    'MiraDockError invalid_argument',
    'MiraDockError invalid_argument',
  ]);
  expect(Object.keys(await savesIn(play))).toEqual(['half']);
});

it('a write that does not fit beside another device’s holds up no others', async () => {
  const [laptop, phone] = [await site.openAs(player, playUrl), await site.openAs(player, playUrl)];
  await write(laptop, { a: 'a'.repeat(600_000) });
  await onServer('aaa');
  const many = Object.fromEntries(Array.from({ length: 7000 }, (_, index) => [`k${index}`, 1]));
  await write(phone, { b: 'b'.repeat(600_000), ...many, level: 'nine' });
  await onServer('nine');
  await phone.page.getByText('progress cannot be saved').waitFor();
});

it('writes are sent together again after the player decides to stay', async () => {
  const play = await site.openAs(player, playUrl);
  await play.page.evaluate(() => dispatchEvent(new Event('beforeunload')));
  await play.page.waitForTimeout(600);
  const sent = [];
  play.page.on('request', (request) => request.url().endsWith('saves/write') && sent.push(request));
  await play.evaluate(async () => {
    for (let step = 1; step <= 50; step++) {
      localStorage.step = `step ${step}`;
      await MiraDock.ready();
    }
  });
  await onServer('step 50');
  expect(sent.length).toBeLessThan(25);
});
