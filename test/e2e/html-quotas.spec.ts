import { DAY, HOUR, MINUTE } from '../../src/platform/clock.js';
import { atOnce, tally } from '../support/counting.js';
import { gameHtml } from '../support/games.js';
import { useProduct } from '../support/product.js';

const write = async (creator, html = gameHtml()) =>
  (await creator.attempt('publish_game', { title: 'T', html })).structuredContent;
const writeAtOnce = async (creator, count, html?) =>
  tally((await atOnce(count, () => write(creator, html))).map(({ code }) => code ?? 'ok'));

describe('the write budget', () => {
  const product = useProduct({ LIMIT_HTML_WRITES_PER_HOUR: '4', LIMIT_HTML_WRITES_PER_DAY: '6' });
  beforeAll(() => product.clock.freeze());

  test('counts each accepted call that carries html, and nothing else', async () => {
    const creator = await product.createCreator();
    const { gameId, slug } = await creator.publish();
    await creator.call('update_game', { gameId, html: gameHtml('direct') });
    await creator.call('update_game', { gameId, html: gameHtml('staged'), stage: true });
    await creator.call('publish_staged', { gameId });
    await creator.refused('publish_game', { title: 'T', slug, html: gameHtml() });
    await creator.refused('update_game', { gameId, html: '' });
    await creator.call('update_game', { gameId, title: 'Free' });
    expect(await writeAtOnce(creator, 3)).toEqual({ ok: 1, rate_limited: 2 });

    expect((await creator.refused('update_game', { gameId, html: gameHtml() })).code).toBe(
      'rate_limited',
    );
    await creator.call('update_game', { gameId, title: 'Still free' });
    expect(await writeAtOnce(await product.createCreator(), 1)).toEqual({ ok: 1 });
  });

  test('rolls by the hour and the day, and names the reset that matters', async () => {
    const creator = await product.createCreator();
    const start = product.clock.now().getTime();
    await write(creator);
    product.clock.advance(39 * MINUTE);
    expect(await writeAtOnce(creator, 5)).toEqual({ ok: 3, rate_limited: 2 });
    expect(await write(creator)).toEqual({
      code: 'rate_limited',
      error_code: 'rate_limited',
      message: expect.stringMatching(/^Game HTML write limit reached: 4 per hour/),
      retry_after_seconds: 1260,
      limit: 4,
      window: 'hour',
      reset_at: new Date(start + HOUR).toISOString(),
    });

    product.clock.advance(21 * MINUTE);
    expect(await writeAtOnce(creator, 2)).toEqual({ ok: 1, rate_limited: 1 });
    product.clock.advance(HOUR);
    expect(await writeAtOnce(creator, 2)).toEqual({ ok: 1, rate_limited: 1 });
    expect(await write(creator)).toMatchObject({
      window: 'day',
      limit: 6,
      reset_at: new Date(start + DAY).toISOString(),
    });
    product.clock.advance(22 * HOUR);
    expect(await writeAtOnce(creator, 2)).toEqual({ ok: 1, rate_limited: 1 });
  });
});

describe('the storage quota', () => {
  const html = gameHtml('é'.repeat(100));
  const size = Buffer.byteLength(html);
  const product = useProduct({ LIMIT_STORAGE_BYTES: `${3 * size}` });

  test('is exact in sanitized bytes, under concurrency', async () => {
    const creator = await product.createCreator();
    expect(await writeAtOnce(creator, 8, `\uFEFF${html}`)).toEqual({
      ok: 3,
      storage_limit_exceeded: 5,
    });
    expect(await write(creator, html)).toMatchObject({
      limit_bytes: 3 * size,
      needed_bytes: 4 * size,
      message: expect.stringContaining('delete_game_version'),
    });
  });

  test('counts live, archived and staged HTML, and frees what staging replaces or discards', async () => {
    const creator = await product.createCreator();
    const { gameId } = await write(creator, html);
    await creator.call('update_game', { gameId, html });
    await creator.call('update_game', { gameId, html, stage: true });
    await creator.call('update_game', { gameId, html, stage: true });
    const error = await creator.refused('update_game', {
      gameId,
      html: `${html} `,
      title: 'Lost',
      stage: true,
    });
    expect(error.code).toBe('storage_limit_exceeded');
    expect((await creator.call('get_game', { gameId })).staged).toMatchObject({
      hasHtml: true,
      metadata: {},
    });
    await creator.call('update_game', { gameId, title: 'Free' });

    await creator.call('discard_staged', { gameId });
    expect(await writeAtOnce(creator, 2, html)).toEqual({ ok: 1, storage_limit_exceeded: 1 });
  });
});
