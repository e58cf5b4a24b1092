import { WorkerModule } from '../../src/app/worker.module.js';
import { AccountsService } from '../../src/modules/accounts/accounts.service.js';
import { ScreenshotsService } from '../../src/modules/images/screenshots.service.js';
import { BlobCollector } from '../../src/platform/blobs/blob-collector.js';
import { contentOf } from '../../src/platform/blobs/content.js';
import { HOUR, MINUTE } from '../../src/platform/clock.js';
import { colourAt, download, plain } from '../support/pictures.js';
import { useProduct } from '../support/product.js';

const product = useProduct({}, [WorkerModule]);
const [red, blue] = await Promise.all(['red', 'blue'].map((name) => plain(name).jpeg().toBuffer()));
let creator, gameId;

beforeAll(async () => {
  creator = await product.createCreator();
  ({ gameId } = await creator.publish({ publish: false }));
});

const keep = (jpegs, owner: { accountId; gameId? } = { accountId: creator.id, gameId }) =>
  product.app.get(ScreenshotsService).keep(owner, jpegs);
const secretOf = (link) => /(\w+)\.jpg$/.exec(link)[1];
const statusOf = async (link) => (await fetch(link)).status;
const asCover = (imageBase64) => ({ gameId, imageBase64, mimeType: 'image/jpeg' });

test('each picture gets a link that needs no cookie, and whose secret is not stored', async () => {
  const links = await keep([red, blue, red]);
  expect(await Promise.all(links.map(download))).toEqual([red, blue, red]);
  expect(links[0]).toMatch(new RegExp(`^${product.url}/screenshots/([A-Za-z0-9]{4}){7}\\.jpg$`));
  expect(Object.fromEntries((await fetch(links[0])).headers)).toMatchObject({
    'content-type': 'image/jpeg',
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    'x-robots-tag': 'noindex',
  });
  const stored = JSON.stringify(await product.sql('SELECT * FROM screenshots'));
  expect(stored).not.toContain(secretOf(links[0]));
  expect(await keep([])).toEqual([]);
});

test('a link to a picture of no Game ends with its account', async () => {
  const accounts = product.app.get(AccountsService);
  const { id } = await product.createAccount();
  const [link] = await keep([red], { accountId: id });
  const statuses = [];
  for (const step of ['suspend', 'restore', 'delete']) {
    await accounts[step](id);
    statuses.push(await statusOf(link));
  }
  expect(statuses).toEqual([404, 200, 404]);
});

test("set_game_image takes the link or the secret of the caller's own screenshot", async () => {
  const [first, second] = await keep([red, blue]);
  const colourFrom = async (given) =>
    colourAt((await creator.call('set_game_image', asCover(given))).imageUrl);
  expect([await colourFrom(first), await colourFrom(secretOf(second))]).toEqual(['red', 'blue']);

  const [foreign] = await keep([red], { accountId: (await product.createAccount()).id });
  for (const given of [foreign, secretOf(first).slice(0, -1)]) {
    expect(await creator.refused('set_game_image', asCover(given))).toMatchObject({
      code: 'not_found',
      message: expect.stringContaining('playtest_game'),
    });
  }
});

test("coverImageUrl refuses a screenshot's link, and takes another site's", async () => {
  const [link] = await keep([red]);
  for (const coverImageUrl of [link, link.replace('http:', 'https:')]) {
    const { message } = await creator.refused('update_game', { gameId, coverImageUrl });
    expect(message).toContain('set_game_image');
    expect(message).not.toContain('https://');
  }
  const coverImageUrl = `https://example.com/screenshots/${'0a'.repeat(14)}.jpg`;
  await creator.call('update_game', { gameId, coverImageUrl });
  expect(await creator.call('get_game', { gameId })).toMatchObject({ coverImageUrl });
});

test('a link lasts an hour, and then its row and its bytes are deleted', async () => {
  const jpeg = await plain('lime').jpeg().toBuffer();
  const [link] = await keep([jpeg]);
  const isStoredAfterCleanUp = async () => {
    await product.app.get(ScreenshotsService).deleteExpired();
    await product.app.get(BlobCollector).deleteUnused();
    const { hash } = contentOf(jpeg);
    return (await product.sql('SELECT FROM blobs WHERE hash = $1', [hash])).length > 0;
  };
  product.clock.advance(HOUR - MINUTE);
  expect([await isStoredAfterCleanUp(), await statusOf(link)]).toEqual([true, 200]);
  product.clock.advance(2 * MINUTE);
  expect(await statusOf(link)).toBe(404);
  expect((await creator.refused('set_game_image', asCover(link))).message).toContain('expired');
  expect(await isStoredAfterCleanUp()).toBe(false);
});
