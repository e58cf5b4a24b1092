import { atOnce, tally } from '../support/counting.js';
import { gameHtml } from '../support/games.js';
import { useProduct } from '../support/product.js';

const product = useProduct();
let creator, gameId, slug;
beforeEach(async () => {
  creator = await product.createCreator();
  ({ gameId, slug } = await creator.publish({
    title: 'Live',
    description: 'Old',
    html: gameHtml('live'),
  }));
});

const stage = (args) => creator.call('update_game', { gameId, stage: true, ...args });
const read = () => creator.call('get_game', { gameId });
const versions = async () =>
  (
    await product.sql('SELECT state, html FROM versions WHERE game_id = $1 ORDER BY state', [
      gameId,
    ])
  ).map(({ state, html }) => `${state}: ${/<h1>(.*?)</.exec(html.toString())[1]}`);

test('staged updates merge, and change nothing that is live', async () => {
  await stage({ title: 'First', html: gameHtml('first') });
  await stage({ html: gameHtml('second'), description: null });
  const { staged, testUrl } = await stage({ title: 'Third' });
  expect(staged).toEqual({
    hasHtml: true,
    metadata: { title: 'Third', description: null },
    updatedAt: expect.stringMatching(/Z$/),
    previewUrl: `${product.url}/play/${slug}?version=staged`,
    testUrl,
  });
  expect(await read()).toMatchObject({
    title: 'Live',
    description: 'Old',
    versionCount: 1,
    staged: { metadata: staged.metadata },
  });
  expect(await versions()).toEqual(['live: live', 'staged: second']);
});

test('publish_staged makes it live and archives the old HTML, once', async () => {
  await stage({ title: 'New', description: null, html: gameHtml('new') });
  const results = await atOnce(4, () => creator.attempt('publish_staged', { slug }));
  expect(
    tally(results.map(({ structuredContent: { code, published } }) => code ?? published)),
  ).toEqual({ true: 1, not_found: 3 });
  expect(await read()).toMatchObject({
    title: 'New',
    description: null,
    status: 'published',
    versionCount: 2,
    staged: null,
  });
  expect(await versions()).toEqual(['archived: live', 'live: new']);
});

test('staged metadata alone makes no version', async () => {
  const { currentVersionId } = await read();
  expect((await stage({ title: 'New' })).staged.hasHtml).toBe(false);
  await creator.call('publish_staged', { gameId });
  expect(await read()).toMatchObject({ title: 'New', currentVersionId, versionCount: 1 });
});

test('discard_staged drops it', async () => {
  await stage({ title: 'New', html: gameHtml('new') });
  expect(await creator.call('discard_staged', { slug })).toEqual({ gameId, slug, discarded: true });
  expect(await read()).toMatchObject({ title: 'Live', staged: null });
  expect(await versions()).toEqual(['live: live']);
  expect((await creator.refused('publish_staged', { gameId })).code).toBe('not_found');
});

test.each([
  { status: 'draft' },
  { publish: false },
  { slug: 'renamed' },
  { title: undefined },
  { minPlayers: 3 },
])('%j cannot be staged', async (args) => {
  const error = await creator.refused('update_game', {
    gameId,
    stage: true,
    title: 'New',
    ...args,
  });
  expect([error.code, (await read()).staged]).toEqual(['validation_error', null]);
});

test('a slug that only names the Game is fine in a staged update', async () => {
  expect(
    (await creator.call('update_game', { slug, stage: true, title: 'New' })).staged,
  ).toBeDefined();
  expect((await stage({ slug, title: 'Newer' })).staged.metadata.title).toBe('Newer');
});

test('a direct update leaves the staged version, and warns of it', async () => {
  await stage({ html: gameHtml('staged') });
  const { warnings } = await creator.call('update_game', { gameId, html: gameHtml('direct') });
  expect(warnings).toEqual([expect.stringContaining('publish_staged would replace the live html')]);
  expect(await versions()).toEqual(['archived: live', 'live: direct', 'staged: staged']);
});

test('publish_staged checks the merged result again, and keeps the staged version if it fails', async () => {
  await creator.call('update_game', { gameId, maxPlayers: 4 });
  await stage({ minPlayers: 3, html: gameHtml('new') });
  await creator.call('update_game', { gameId, maxPlayers: 2 });
  expect((await creator.refused('publish_staged', { gameId })).message).toContain('minPlayers');

  await stage({ minPlayers: 2 });
  await product.sql(
    `UPDATE versions SET html = '<h1>new</h1><script>(</script>' WHERE game_id = $1 AND state = 'staged'`,
    [gameId],
  );
  expect((await creator.refused('publish_staged', { gameId })).validation.ok).toBe(false);
  expect(await versions()).toEqual(['live: live', 'staged: new']);
});

test('publishing what is staged on a draft leaves it a draft, and says so', async () => {
  await creator.call('update_game', { gameId, publish: false });
  await stage({ title: 'New' });
  expect(await creator.call('publish_staged', { gameId })).toMatchObject({
    status: 'draft',
    warnings: [expect.stringContaining('still a draft')],
  });
});
