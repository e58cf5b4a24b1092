import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { CatalogueService } from '../../src/modules/catalogue/catalogue.service.js';
import { DAY, MINUTE } from '../../src/platform/clock.js';
import { atOnce } from '../support/counting.js';
import { openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { statementsDuring } from '../support/statements.js';
import { createAdmin, createMaker, slugsIn } from '../support/site.js';
import { createVisitor, signedInVisitor } from '../support/visitor.js';

const product = useProduct({ TRUST_PROXY: 'true' });
let admin, maker;

beforeAll(async () => {
  admin = await createAdmin(product);
});
beforeEach(async () => {
  await product.sql('DELETE FROM games');
  maker = await createMaker(product);
});

const listed = async (path) => slugsIn(await createVisitor(product.url).get(path));
const search = (q) => listed(`/games?${new URLSearchParams({ q })}`);
const publish = (slug, args = {}) => {
  product.clock.advance(1000);
  return maker.publish({ slug, ...args });
};

describe('a Game is in no public listing, even for its Creator or an admin, when it is', () => {
  const update = (args) => (slug) => maker.call('update_game', { slug, ...args });
  test.each([
    ['a draft', update({ publish: false })],
    ['unlisted', update({ status: 'unlisted' })],
    ['for members only', (slug) => maker.call('set_game_access', { slug, mode: 'members' })],
    ['suspended', (name) => admin.web.post('/admin/games/suspend', { name, reason: 'x' })],
    [
      "a suspended account's",
      () => admin.web.post('/admin/accounts/suspend', { name: maker.username, reason: 'x' }),
    ],
    [
      'unapproved',
      async (slug) => {
        await product.sql('DELETE FROM games');
        product.settings.PUBLISH_REVIEW = true;
        await publish(slug, { title: 'Needle', genreTags: ['rare-genre'] });
        product.settings.PUBLISH_REVIEW = false;
      },
    ],
  ])('%s', async (_kind, hide) => {
    const paths = [
      '/',
      '/games',
      '/games?sort=new',
      '/games?q=needle',
      '/games?genre=rare-genre',
      `/u/${maker.username}`,
      '/sitemap.xml',
    ];
    const showing = async (visitor) => {
      const pages = await atOnce(paths.length, (index) => visitor.get(paths[index]));
      return paths.filter((_path, index) => /hidden-one|Needle/.test(pages[index].text));
    };
    await publish('hidden-one', { title: 'Needle', genreTags: ['rare-genre'] });
    expect(await showing(createVisitor(product.url))).toEqual(paths);
    await hide('hidden-one');
    for (const visitor of [createVisitor(product.url), maker.web, admin.web]) {
      expect(await showing(visitor)).toEqual([]);
      expect((await visitor.get('/')).text).not.toContain('rare-genre');
    }
  });
});

test('Shared with me holds what a member can play, and nothing else', async () => {
  const member = await product.createAccount();
  const web = await signedInVisitor(product.url, member);
  for (const slug of ['for-members', 'a-draft', 'not-shared'])
    await publish(slug, { publish: slug !== 'a-draft' });
  await maker.call('set_game_access', { slug: 'for-members', mode: 'members' });
  for (const slug of ['for-members', 'a-draft'])
    await maker.call('add_game_member', { slug, username: member.username });
  expect(slugsIn(await web.get('/app/shared'))).toEqual(['for-members']);
  await admin.web.post('/admin/accounts/suspend', { name: maker.username, reason: 'x' });
  expect(slugsIn(await web.get('/app/shared'))).toEqual([]);
});

test("popular follows the accounts and guests' networks of the last seven days, and no invented ids", async () => {
  const [old, middle, newest] = [
    await publish('old'),
    await publish('middle'),
    await publish('newest'),
  ];
  const start = async ({ playUrl }, visitor, address) =>
    (await openPlay(visitor, playUrl)).call(
      'start',
      { guestId: randomUUID() },
      { 'x-forwarded-for': address },
    );
  for (const visitor of [createVisitor(product.url), maker.web, admin.web])
    await start(old, visitor, '192.0.2.1');
  await atOnce(2, (index) => start(middle, createVisitor(product.url), `192.0.2.${index}`));
  await atOnce(6, (index) => start(newest, createVisitor(product.url), `2001:db8:0:${index}::1`));
  const popular = async () => {
    await product.app.get(CatalogueService).countPopularity();
    return listed('/games');
  };
  expect(await popular()).toEqual(['old', 'middle', 'newest']);
  expect(await listed('/games?sort=new')).toEqual(['newest', 'middle', 'old']);
  product.clock.advance(7 * DAY);
  expect(await popular()).toEqual(['newest', 'middle', 'old']);
});

test('pages hold each match once, with matches in the title first', async () => {
  const slugs = Array.from({ length: 30 }, (_, index) => `game-${index}`);
  for (const [index, slug] of slugs.entries())
    await publish(slug, index < 20 ? { title: 'Comet' } : { description: 'A comet' });
  const [first, second] = await atOnce(2, (index) =>
    maker.web.get(`/games?q=comet&page=${index + 1}`),
  );
  expect([...slugsIn(first), ...slugsIn(second)]).toEqual([
    ...slugs.slice(0, 20).reverse(),
    ...slugs.slice(20).reverse(),
  ]);
  expect([first, second].map(({ text }) => text.includes('rel="next"'))).toEqual([true, false]);
});

test.each([
  [
    'Crème Brûlée Rush',
    ['creme', 'BRÛL', 'rush  crème', 'ｒｕｓｈ', 'rushes', 'creme pie'],
    ['pie', 'ush'],
  ],
  ['Змейка', ['змейка', 'ЗМЕЙ', 'змеика', 'змека'], ['ейка']],
  ['Pac-Man', ['pacman', 'pac man', 'PAC.MAN'], ['manpak', 'game']],
  ['Tic-Tac-Toe', ['tictactoe'], ['tictactix']],
  [
    'Galaxy Puzzle',
    ['puzzles', 'galaxies', 'puzle', 'glaaxy', 'puzzzle', 'galaxy puzzle game'],
    ['pzle', 'glaxxy'],
  ],
  ['ΟΔΥΣΣΕΑΣ', ['οδυσσέας', 'οδυσ'], ['σσεας']],
  ['超级贪吃蛇大作战', ['贪吃蛇', '蛇', '战'], ['吃贪']],
  ['ドラゴンの冒険2', ['ドラゴン', 'ﾄﾞﾗｺﾞﾝ', '冒険'], ['トラコン']],
  ['우주비행사 게임', ['비행', '게임'], ['비밀']],
  ['เกมงูกินหาง', ['งู', 'กินหาง'], ['แมว']],
  ['لُعْبَة الثعبان', ['لعبة'], ['قطة']],
  ['साँप सीढ़ी', ['सीढ़ी'], ['सपना']],
  ["Don't Straße 🐍", ['dont', 'don’t', 'strasse', '🐍'], ['🐢', '!!!']],
])('%s is found by %j, and not by %j', async (title, hits, misses) => {
  await publish('wanted', { title });
  const found = [];
  for (const q of [...hits, ...misses]) if ((await search(q)).length > 0) found.push(q);
  expect(found).toEqual(hits);
});

test("a Creator's name finds their Games, after those that mention it", async () => {
  await maker.web.post('/app/account/name', { displayName: 'Áda Quill' });
  await publish('mentions', { description: 'For Quill' });
  await publish('own', { genreTags: ['maze'] });
  await publish('hidden', { publish: false });
  expect([await search('QUILL'), await search(maker.username)]).toEqual([
    ['mentions', 'own'],
    ['own', 'mentions'],
  ]);
  for (const typed of ['ada', 'ÁDA', 'A\u0301da'])
    expect(await listed(`/games?q=${typed}&genre=maze`)).toEqual(['own']);
  await (await product.createCreator()).publish({ slug: 'newer', genreTags: ['maze'] });
  expect(await search('ada maze')).toEqual(['own', 'newer']);
});

test('a search with words to spare ranks by how many match, within the genre, and learns no word from a draft', async () => {
  await publish('both', { title: 'Maple Rake', genreTags: ['calm'] });
  await publish('one', { title: 'Rake Race' });
  await publish('mentions', { description: 'With a rake', genreTags: ['calm'] });
  await publish('hidden', { title: 'Maple Rake Deluxe', publish: false });
  expect(await search('mpale rake game deluxe')).toEqual(['both', 'one', 'mentions']);
  expect(await search('delux')).toEqual([]);
  const page = await maker.web.get('/games?q=maple+rake+deluxe&genre=calm');
  expect(slugsIn(page)).toEqual(['both', 'mentions']);
  expect(page.text).toContain('<input type="hidden" name="genre" value="calm"');
});

test('a search follows a change of text, and a genre ignores case', async () => {
  await publish('wanted', { title: 'Before', genreTags: ['Sci-Fi'] });
  await publish('other', { genreTags: ['sci-fi horror'] });
  await maker.call('update_game', { slug: 'wanted', title: 'After' });
  expect([await search('before'), await search('after sci')]).toEqual([[], ['wanted']]);
  expect(await listed('/games?genre=SCI-FI')).toEqual(['wanted']);
});

test('any text can be a title, a tag and a search', async () => {
  const catalogue = product.app.get(CatalogueService);
  await publish('wanted');
  const unit = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 1 }),
    fc.constantFrom(..."'\\:*&|!()<>^# a蛇ﷺ"),
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit, maxLength: 12 }), async (noise) => {
      const text = `${noise} x`;
      await maker.call('update_game', { slug: 'wanted', title: text, genreTags: [text] });
      expect(
        (await catalogue.list({ sort: 'new', search: text, genre: text }, 1)).items,
      ).toHaveLength(1);
    }),
    { seed: 6, numRuns: 40 },
  );
});

test.each([
  ['q=%00&genre=%00', 200],
  ['page=200', 200],
  ['page=201', 422],
  ['page=x', 422],
  ['q=a&q=b', 422],
  [`q=${'x'.repeat(201)}`, 422],
])('/games?%s gives %i', async (query, status) => {
  expect((await maker.web.get(`/games?${query}`)).status).toBe(status);
});

test('past 10,000 Games the sitemap is an index, whose files hold each Game once and are kept a while', async () => {
  await publish('first');
  await product.sql(
    `INSERT INTO games SELECT copy.* FROM games g, generate_series(1, 10000) n,
       jsonb_populate_record(g, jsonb_build_object('id', gen_random_uuid(), 'slug', 'copy-' || n)) AS copy`,
  );
  const files = [...(await maker.web.get('/sitemap.xml')).text.matchAll(/<sitemap><loc>(.*?)</g)];
  const slugs = (await atOnce(files.length, (index) => listed(files[index][1]))).flat();
  expect([files.length, slugs.length, new Set(slugs).size]).toEqual([2, 10_001, 10_001]);

  await publish('latest');
  const readAll = async () =>
    (await atOnce(files.length, (index) => listed(files[index][1]))).flat();
  expect(await statementsDuring(readAll, /FROM games/)).toEqual([]);
  product.clock.advance(16 * MINUTE);
  expect(await readAll()).toContain('latest');
});
