import { gameHtml } from '../support/games.js';
import { countingRules, gameWithRules } from '../support/matches.js';
import { board, openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { toolCall } from '../support/rpc.js';
import { registerSandbox } from '../support/sandboxes.js';
import { HAT, PASS } from '../support/shops.js';
import { createAdmin, createMaker } from '../support/site.js';
import { publishFiles } from '../support/uploads.js';
import { createVisitor, PASSWORD, signedInVisitor } from '../support/visitor.js';

const product = useProduct();
let author, fan, gameId, slug, playUrl;

beforeEach(async () => {
  [author, fan] = [await createMaker(product), await createMaker(product)];
  const files = { 'index.html': gameHtml('live'), 'levels/1.json': '[1]' };
  ({ gameId, slug, playUrl } = await publishFiles(author, files, { title: 'Moon' }));
  await author.call('set_game_sharing', { gameId, remix: true });
});

const creditsOf = async (who, { gameId }) => (await who.call('get_game', { gameId })).remixOf;

test('embeds start on and remixes off, and a switch that is left out keeps its value', async () => {
  const { gameId, slug } = await author.publish();
  expect((await author.call('get_game', { gameId })).sharing).toEqual({
    embed: true,
    remix: false,
  });
  expect((await fan.refused('remix_game', { slug })).message).toContain('does not allow remixes');
  expect(await author.call('set_game_sharing', { slug, remix: true })).toMatchObject({
    embedUrl: `${product.url}/embed/${slug}`,
  });
  expect(await author.call('set_game_sharing', { slug, embed: false })).toEqual({
    gameId,
    slug,
    embed: false,
    remix: true,
  });
});

test("a remix is a draft with the live source, boards and achievements, and nothing of the original's players or money", async () => {
  await author.call('update_game', { gameId, genreTags: ['space'], maxPlayers: 3 });
  await author.call('update_game', { gameId, html: gameHtml('secret'), title: 'No', stage: true });
  await author.call('set_game_leaderboards', { gameId, boards: [board('best')] });
  const achievements = [{ key: 'landed', name: 'Landed', secret: true }];
  await author.call('set_game_achievements', { gameId, achievements });
  await author.call('set_game_skus', { gameId, skus: [HAT] });
  await author.call('add_game_member', { gameId, username: fan.username });
  const play = await openPlay(fan.web, playUrl);
  await play.start();
  await play.call('boards/submit', { boardId: 'best', score: 7 });

  await play.call('achievements/unlock', { key: 'landed' });

  const remix = await fan.call('remix_game', { slug });
  expect(remix.warnings).toEqual([expect.stringContaining('SKUs were not copied')]);
  const call = (name, args = {}) => fan.call(name, { gameId: remix.gameId, ...args });
  expect(await call('get_game')).toMatchObject({
    title: 'Moon',
    status: 'draft',
    genreTags: ['space'],
    maxPlayers: 3,
    leaderboards: [board('best')],
    achievements,
    skus: [],
    staged: null,
    memberCount: 0,
    currentVersionId: remix.versionId,
    sharing: { remix: false },
    remixOf: [{ title: 'Moon', slug, creator: author.username }],
  });
  expect(await call('get_game_stats')).toMatchObject({
    playCount: 0,
    leaderboards: [{ entries: 0 }],
  });
  expect((await call('get_game_insights')).achievements).toMatchObject([{ players: [0, 0] }]);
  expect(JSON.stringify(await call('get_game_source'))).toMatch(/^(?!.*secret).*live/);
  expect((await fan.call('list_games')).writesThisHour.used).toBe(1);

  await author.call('set_game_sharing', { gameId, remix: false });
  await author.call('delete_game', { gameId, confirmSlug: slug });
  expect(JSON.stringify(await call('get_game_source', { path: 'levels/1.json' }))).toContain('[1]');
});

test("a remix's server rules run", async () => {
  await author.call('update_game', { gameId, html: gameWithRules(countingRules()), maxPlayers: 2 });
  const { testUrl } = await fan.call('remix_game', { slug });
  const play = await openPlay(createVisitor(product.url), testUrl);
  expect((await play.call('matches/enter', { how: 'create' })).match).toMatchObject({
    status: 'waiting',
  });
});

test('the credit outlasts copying, and shows no more of the original than the public may see', async () => {
  const first = await fan.call('remix_game', { slug });
  const copy = await fan.call('remix_game', { gameId: first.gameId, title: 'Mine' });
  await fan.call('delete_game', { gameId: first.gameId, confirmSlug: first.slug });
  await fan.call('update_game', { gameId: copy.gameId, publish: true });
  const page = async () => (await createVisitor(product.url).get(copy.playUrl)).text;
  expect(await page()).toContain(`A remix of <a href="/play/${slug}">`);

  const creator = author.username;
  const admin = await createAdmin(product);
  for (const [change, credit] of [
    [
      () => author.call('update_game', { gameId, status: 'unlisted', title: 'Hush' }),
      { title: 'Moon', creator },
    ],
    [
      () => admin.web.post('/admin/games/suspend', { name: slug, reason: 'x' }),
      { title: null, creator },
    ],
    [
      () => admin.web.post('/admin/games/restore', { name: slug, reason: 'x' }),
      { title: 'Moon', creator },
    ],
    [
      () => admin.web.post('/admin/accounts/suspend', { name: creator, reason: 'x' }),
      { title: null, creator: null },
    ],
    [
      () => admin.web.post('/admin/accounts/restore', { name: creator, reason: 'x' }),
      { title: 'Moon', creator },
    ],
    [
      async () =>
        (await signedInVisitor(product.url, author)).post('/app/account/delete', {
          current: PASSWORD,
        }),
      { title: 'Moon', creator: null },
    ],
  ]) {
    await change();
    expect(await creditsOf(fan, copy)).toEqual([{ slug: null, ...credit }]);
  }
  expect(await page()).toContain('A remix of <bdi>Moon</bdi> by a former Creator');

  await fan.call('set_game_skus', { gameId: copy.gameId, skus: [PASS] });
  await product.sql(
    'INSERT INTO monetizations (game_id, donations, shop) VALUES ($1, false, true)',
    [copy.gameId],
  );
  expect(await page()).toMatch(/A remix of <bdi>Moon.*for its buyers/);
});

test('a sandbox can remix, and a refused remix leaves nothing behind', async () => {
  const { credential } = await registerSandbox(product.url);
  const { body } = await product.rpc(credential, toolCall('remix_game', { slug }));
  expect(body.result.structuredContent.status).toBe('draft');

  expect((await fan.refused('remix_game', { slug, newSlug: slug })).message).toContain(slug);
  expect(await fan.call('list_games')).toMatchObject({ games: [], writesThisHour: { used: 0 } });
});
