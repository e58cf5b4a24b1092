import { atOnce, tally } from '../support/counting.js';
import { openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { createVisitor, signedInVisitor } from '../support/visitor.js';

const MIB = 1024 * 1024;

const product = useProduct();
let creator, game, visitor, play;
beforeEach(async () => {
  creator = await product.createCreator();
  game = await creator.publish();
  visitor = await signedInVisitor(product.url, creator);
  play = await openPlay(visitor, game.playUrl);
});

const write = (...changes) => play.attempt('saves/write', { changes });
const saved = async (from = play) =>
  (await from.call('saves/load')).entries.map(([key, value]) => [key, value]);

test('any string comes back exactly, for that player in that Game alone', async () => {
  const odd = '\0\ud800"\\😀\udfff';
  await write([odd, odd, 1]);
  expect(await saved(await openPlay(visitor, game.playUrl))).toEqual([[odd, odd]]);
  expect(await saved(await openPlay(visitor, (await creator.publish()).playUrl))).toEqual([]);
  const other = await signedInVisitor(product.url, await product.createAccount());
  expect(await saved(await openPlay(other, game.playUrl))).toEqual([]);
});

test('the quota is exact, even for text that JSON makes six times larger', async () => {
  expect((await write(['k', '\u0001'.repeat(MIB - 1), 1])).status).toBe(200);
  expect((await write(['', 'x', 2])).body.code).toBe('storage_limit_exceeded');
  expect((await write(['k', null, 3], ['j', 'x', 3])).status).toBe(200);
  expect(await saved()).toEqual([
    ['j', 'x'],
    ['k', null],
  ]);
});

test('concurrent writes all land, as far as the quota allows', async () => {
  const answers = await atOnce(6, (index) => write([`${index}`, 'x'.repeat(MIB / 4 - 1), 1]));
  expect(tally(answers.map(({ status }) => status))).toEqual({ 200: 4, 422: 2 });
  expect(await saved()).toHaveLength(4);
});

test('a write dated far ahead does not lock its key', async () => {
  await write(['k', 'future', Number.MAX_SAFE_INTEGER]);
  product.clock.advance(10);
  await write(['k', 'next', (await play.call('saves/load')).now + 1]);
  expect(await saved()).toEqual([['k', 'next']]);
});

test('guests and previews have no saves on the server', async () => {
  await write(['k', 'real', 1]);
  await creator.call('update_game', { gameId: game.gameId, title: 'Next', stage: true });
  for (const [who, url] of [
    [createVisitor(product.url), game.playUrl],
    [visitor, game.testUrl],
    [visitor, `${game.playUrl}?version=staged`],
  ]) {
    const other = await openPlay(who, url);
    expect((await other.attempt('saves/load')).status).toBe(403);
    expect((await other.attempt('saves/write', { changes: [['k', 'scratch', 2]] })).status).toBe(
      403,
    );
  }
  expect(await saved()).toEqual([['k', 'real']]);
});

test.each([[['k']], [[1, 'v', 1]], [['k', 2, 1]], [['k', 'v', '1']], [null]])(
  'the change %j is refused',
  async (change) => {
    expect([(await write(change)).status, await saved()]).toEqual([422, []]);
  },
);
