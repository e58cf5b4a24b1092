import { randomUUID } from 'node:crypto';
import { atOnce } from '../support/counting.js';
import { gameHtml } from '../support/games.js';
import { connectAgent } from '../support/mcp-clients.js';
import { useProduct } from '../support/product.js';
import { replaceStoredPage, storedPages } from '../support/stored-pages.js';

const BROKEN = gameHtml().replace('ready()', 'ready(');

const product = useProduct();
let creator;
beforeEach(async () => {
  creator = await product.createCreator();
});

const storedHtml = async (gameId) =>
  (await storedPages(product, gameId)).map(({ state, html }) => [state, html]);

describe('publish_game', () => {
  test('makes a draft with the defaults', async () => {
    const result = await creator.call('publish_game', { title: '  Moon Hop! ', html: gameHtml() });
    const playUrl = `${product.url}/play/moon-hop`;
    const testUrl = expect.stringContaining(`${playUrl}?test=`);
    expect(result).toEqual({
      gameId: expect.any(String),
      slug: 'moon-hop',
      status: 'draft',
      playUrl,
      testUrl,
      validation: expect.objectContaining({ ok: true }),
      left: expect.any(Object),
    });
    expect(await creator.call('get_game', { slug: 'moon-hop' })).toEqual({
      gameId: result.gameId,
      slug: 'moon-hop',
      title: 'Moon Hop!',
      description: null,
      genreTags: [],
      status: 'draft',
      coverImageUrl: null,
      imageSource: null,
      imageUrl: null,
      thumbnailUrl: null,
      orientation: 'any',
      minPlayers: 1,
      maxPlayers: 1,
      sdkVersion: 1,
      leaderboards: [],
      skus: [],
      monetization: { donations: false, shop: false, economyEnabled: false },
      currentVersionId: expect.stringMatching(/^[0-9a-f-]{36}$/),
      versionCount: 1,
      playUrl,
      testUrl,
      staged: null,
      accessMode: 'everyone',
      memberCount: 0,
      sharing: { embed: true, remix: false },
      review: null,
    });
  });

  test('stores the sanitized HTML, NULs and all', async () => {
    const html = gameHtml('a\0é😀');
    const { gameId } = await creator.publish({ html: `\uFEFF${html}` });
    expect(await storedHtml(gameId)).toEqual([['live', html]]);
  });

  test('gives Games with one title different slugs, even at once', async () => {
    const slugs = (await atOnce(6, () => creator.publish({ title: 'Same Name' }))).map(
      ({ slug }) => slug,
    );
    expect(new Set(slugs).size).toBe(6);
    expect(slugs).toContain('same-name');
  });

  test.each([
    ['a taken slug', { slug: 'mine' }, 'page_exists'],
    ['broken HTML', { html: BROKEN }, 'validation_error'],
    ['more minPlayers than the default maxPlayers', { minPlayers: 2 }, 'validation_error'],
  ])('refuses %s and leaves nothing behind', async (_name, args, code) => {
    await creator.attempt('publish_game', { title: 'T', slug: 'mine', html: gameHtml() });
    const rows = () =>
      product.sql(
        'SELECT count(*) FROM games UNION ALL SELECT count(*) FROM versions UNION ALL SELECT count(*) FROM html_writes',
      );
    const before = await rows();
    expect(
      (await creator.refused('publish_game', { title: 'T', html: gameHtml(), ...args })).code,
    ).toBe(code);
    expect(await rows()).toEqual(before);
  });

  test("a refusal carries the validator's findings", async () => {
    const { validation } = await creator.refused('publish_game', { title: 'T', html: BROKEN });
    expect(validation).toEqual(await creator.call('validate_game', { html: BROKEN }));
    expect(validation.errors).toEqual([expect.objectContaining({ line: 5 })]);
  });
});

describe('update_game', () => {
  test('changes only what it is given, and archives the HTML it replaces', async () => {
    const { gameId, slug } = await creator.publish({ description: 'Kept', html: gameHtml('one') });
    const before = await creator.call('get_game', { gameId });
    await creator.call('update_game', { slug, title: 'New' });
    expect(await creator.call('get_game', { gameId })).toMatchObject({
      title: 'New',
      description: 'Kept',
      slug,
      currentVersionId: before.currentVersionId,
    });

    await creator.call('update_game', { gameId: gameId.toUpperCase(), html: gameHtml('two') });
    const after = await creator.call('get_game', { gameId });
    expect(after.versionCount).toBe(2);
    expect(after.currentVersionId).not.toBe(before.currentVersionId);
    expect(await storedHtml(gameId)).toEqual([
      ['archived', gameHtml('one')],
      ['live', gameHtml('two')],
    ]);
  });

  test('concurrent updates each keep their version, and one is live', async () => {
    const { gameId } = await creator.publish();
    await atOnce(8, (index) => creator.call('update_game', { gameId, html: gameHtml(`${index}`) }));
    const states = (await storedHtml(gameId)).map(([state]) => state);
    expect(states.sort()).toEqual([...Array(8).fill('archived'), 'live']);
  });

  test('sets the status through publish or status, and never both', async () => {
    const { gameId } = await creator.publish();
    const statusAfter = async (args) =>
      (await creator.call('update_game', { gameId, ...args })).status;
    expect(await statusAfter({ publish: false })).toBe('draft');
    expect(await statusAfter({ status: 'unlisted' })).toBe('unlisted');
    expect(await statusAfter({ title: 'Other' })).toBe('unlisted');
    expect(await statusAfter({ publish: true })).toBe('published');
    for (const args of [{ publish: true, status: 'published' }, { status: 'suspended' }]) {
      expect((await creator.refused('update_game', { gameId, ...args })).code).toBe(
        'validation_error',
      );
    }
  });

  test('checks the players against the stored values', async () => {
    const { gameId } = await creator.publish({ minPlayers: 2, maxPlayers: 4 });
    expect((await creator.refused('update_game', { gameId, maxPlayers: 1 })).code).toBe(
      'validation_error',
    );
    expect((await creator.refused('update_game', { gameId, minPlayers: 5 })).code).toBe(
      'validation_error',
    );
    await creator.call('update_game', { gameId, minPlayers: 4 });
  });

  test('renames with gameId and slug, all or nothing', async () => {
    const { gameId } = await creator.publish({ slug: 'before' });
    await creator.publish({ slug: 'occupied' });
    const error = await creator.refused('update_game', {
      gameId,
      slug: 'occupied',
      title: 'Lost',
      html: gameHtml('lost'),
    });
    expect(error.code).toBe('page_exists');
    expect(await creator.call('get_game', { gameId })).toMatchObject({
      slug: 'before',
      title: 'Test Game',
      versionCount: 1,
    });

    expect((await creator.call('update_game', { gameId, slug: 'after' })).playUrl).toBe(
      `${product.url}/play/after`,
    );
    expect((await creator.refused('get_game', { slug: 'before' })).code).toBe('not_found');
    expect((await creator.publish({ title: 'Before' })).slug).not.toBe('before');
    expect((await creator.call('update_game', { gameId, slug: 'before' })).slug).toBe('before');
  });

  test('validates the stored HTML again', async () => {
    const { gameId } = await creator.publish();
    const [{ id }] = await storedPages(product, gameId);
    await replaceStoredPage(product, id, BROKEN);
    expect((await creator.refused('update_game', { gameId, title: 'New' })).message).toContain(
      'stored HTML',
    );
    await creator.call('update_game', { gameId, html: gameHtml() });
  });
});

describe.each(['get_game', 'update_game', 'publish_staged', 'discard_staged'])('%s', (tool) => {
  const codeOf = async (agent, args) => (await agent.refused(tool, args)).code;

  test('needs a Game that exists and is the caller’s', async () => {
    const { gameId, slug } = await creator.publish();
    const stranger = await product.createCreator();
    expect(await codeOf(creator, {})).toBe('validation_error');
    expect(await codeOf(creator, { gameId: randomUUID() })).toBe('not_found');
    expect(await codeOf(creator, { slug: 'no-such-game' })).toBe('not_found');
    expect(await codeOf(stranger, { gameId })).toBe('permission_denied');
    expect(await codeOf(stranger, { slug })).toBe('permission_denied');
  });
});

test('gameId and slug together must name one Game', async () => {
  const [one, other] = [await creator.publish(), await creator.publish()];
  await creator.call('get_game', { gameId: one.gameId, slug: one.slug });
  expect((await creator.refused('get_game', { gameId: one.gameId, slug: other.slug })).code).toBe(
    'validation_error',
  );
});

test('a suspended Game can be read and not changed', async () => {
  const { gameId } = await creator.publish();
  await creator.call('update_game', { gameId, title: 'Staged', stage: true });
  await product.sql(`UPDATE games SET status = 'suspended' WHERE id = $1`, [gameId]);
  expect((await creator.call('get_game', { gameId })).status).toBe('suspended');
  for (const [tool, args] of [
    ['update_game', { publish: true }],
    ['publish_staged'],
    ['discard_staged'],
  ]) {
    expect(await creator.refused(tool, { gameId, ...args })).toMatchObject({
      code: 'validation_error',
      message: expect.stringContaining('suspended'),
    });
  }
});

test('a read token reads a Game and gets no test link', async () => {
  const { gameId } = await creator.publish();
  await creator.call('update_game', { gameId, title: 'Staged', stage: true });
  const reader = await connectAgent(product.url, await product.createToken(creator, 'read'));
  const game = await reader.call('get_game', { gameId });
  expect(game.staged.previewUrl).toBe(`${game.playUrl}?version=staged`);
  expect(JSON.stringify(game)).not.toContain('test=');
});
