import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { MINUTE, SECOND } from '../../src/platform/clock.js';
import { gameHtml } from '../support/games.js';
import { openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { createMaker, slugsIn } from '../support/site.js';
import { statementsDuring } from '../support/statements.js';
import { createVisitor, PASSWORD, signedInVisitor } from '../support/visitor.js';

const product = useProduct();
const IPHONE = { 'user-agent': 'Mozilla/5.0 (iPhone; CPU iPhone OS 17_0) Mobile/15E148' };
const IPAD = { 'user-agent': 'Mozilla/5.0 (iPad; CPU OS 12_0) Mobile/15E148' };
let maker, account, web;

beforeAll(async () => {
  product.clock.freeze();
  maker = await createMaker(product);
});
beforeEach(async () => {
  await product.sql(`UPDATE games SET status = 'draft'`);
  account = await product.createAccount();
  web = await signedInVisitor(product.url, account);
});

async function publish(name, args = {}) {
  product.clock.advance(SECOND);
  const slug = `${name}-${randomUUID().slice(0, 8)}`;
  const game = await maker.publish({ title: name, slug, ...args });
  const update = (change) => maker.call('update_game', { gameId: game.gameId, ...change });
  return { ...game, update, release: () => update({ html: gameHtml(randomUUID()) }) };
}

async function play({ playUrl }, visitor = web) {
  product.clock.advance(SECOND);
  const opened = await openPlay(visitor, playUrl);
  await opened.start();
  return opened;
}

/** The Games of the first list after `heading`. A star is the mark for a new release. */
function shelfIn({ text }, heading = '') {
  const [, list = ''] = new RegExp(`${heading}.*?<ul class="cards(.*?)</ul>`, 's').exec(text) ?? [];
  return list
    .split('<li>')
    .slice(1)
    .map((card) => slugsIn({ text: card })[0].slice(0, -9) + (card.includes('Updated') ? '*' : ''));
}
const played = async (visitor = web) => shelfIn(await visitor.get('/'), 'Continue playing');
const liked = async (query = '') => shelfIn(await web.get(`/app/liked${query}`));

test('the lists and their marks follow any run of plays, likes, releases and removals', async () => {
  const games = { a: await publish('a'), b: await publish('b') };
  const step = fc.tuple(
    fc.constantFrom('play', 'like', 'unlike', 'release', 'remove'),
    fc.constantFrom('a', 'b'),
  );
  const without = (list, name) => list.filter((other) => other !== name);
  const otherDevice = await signedInVisitor(product.url, account);
  let [recent, likes, behind] = [[], [], []];
  for (const [action, name] of fc.sample(step, { seed: 19, numRuns: 30 })) {
    if (action === 'release') {
      await games[name].release();
      behind.push(name);
    } else if (action === 'remove') {
      await web.post(`/app/played/${games[name].gameId}/remove`);
      recent = without(recent, name);
    } else {
      const { call } = await play(games[name]);
      [recent, behind] = [[name, ...without(recent, name)], without(behind, name)];
      if (action !== 'play') await call('like', { liked: action === 'like' });
      if (action === 'unlike') likes = without(likes, name);
      if (action === 'like' && !likes.includes(name)) likes.unshift(name);
    }
    const marked = (list) => list.map((one) => (behind.includes(one) ? `${one}*` : one));
    expect([await played(otherDevice), await liked()]).toEqual([marked(recent), marked(likes)]);
  }
  expect(await played(maker.web)).toEqual([]);
});

test('a preview does not count, a hidden Game leaves the list, and loading a release clears its mark', async () => {
  const game = await publish('one');
  await play({ playUrl: (await maker.call('get_game', { gameId: game.gameId })).testUrl });
  expect(await played()).toEqual([]);
  const { call } = await play(game);
  await game.update({ html: gameHtml('Staged'), stage: true });
  expect(await played()).toEqual(['one']);
  await game.release();
  expect(await played()).toEqual(['one*']);
  await call('version');
  expect(await played()).toEqual(['one']);
  await game.update({ status: 'draft' });
  expect(await played()).toEqual([]);
});

test("a guest's list moves to the account once, and does not bring back what was removed", async () => {
  const [one, two] = [await publish('one'), await publish('two')];
  const ids = [two.gameId, randomUUID(), one.gameId];
  const path = `/played?games=${ids.map((id) => `${id}_${randomUUID()}`).join()}`;
  expect(shelfIn(await createVisitor(product.url).get(path))).toEqual(['two*', 'one*']);
  await play(one);
  await web.post(`/app/played/${one.gameId}/remove`);
  await Promise.all([web.post(`/api${path}`), web.post(`/api${path}`)]);
  expect(await played()).toEqual(['two*']);
  for (const games of ['', 'x', Array(13).fill(`${one.gameId}_${one.gameId}`).join()])
    expect((await web.get(`/played?games=${games}`)).text).toContain('Give up to 12 Games');
});

test('an answer is new until its reporter has seen it, and the same answer again is no news', async () => {
  const { gameId, playUrl } = await publish('one');
  const report = {
    category: 'bug',
    description: 'x',
    viewport: { width: 1, height: 1 },
    errors: [],
  };
  await (await openPlay(web, playUrl)).call('reports/send', report);
  const [{ reportId }] = (await maker.call('get_game_reports', { gameId })).reports;
  const marksAfter = async (answer) => {
    if (answer) await maker.call('update_game_report', { reportId, status: 'resolved', ...answer });
    return [
      (await web.get('/')).text.includes('has answered'),
      (await web.get('/app/reports')).text.includes('New answer'),
    ];
  };
  expect(await marksAfter()).toEqual([false, false]);
  expect(await marksAfter({})).toEqual([true, true]);
  expect(await marksAfter({ creatorNote: 'Fixed' })).toEqual([true, true]);
  expect(await marksAfter({ creatorNote: 'Fixed' })).toEqual([false, false]);
});

test('signing in leads a player home, and a Creator to My Games', async () => {
  await publish('one');
  for (const [{ username }, home] of [
    [account, '/'],
    [maker, '/app'],
  ]) {
    const visitor = createVisitor(product.url);
    expect((await visitor.post('/login', { username, password: PASSWORD })).location).toBe(home);
    expect((await visitor.get('/login')).location).toBe(home);
  }
});

test('suggestions share genres, then are popular, and are read once until one of them changes', async () => {
  const game = await publish('own', { genreTags: ['Puzzle', 'calm'] });
  const both = await publish('both', { genreTags: ['calm', 'puzzle'] });
  const popular = await publish('popular', { genreTags: ['puzzle'] });
  await publish('plain', { genreTags: ['puzzle'] });
  await publish('other', { genreTags: ["rock 'n' roll"] });
  await (
    await publish('unlisted', { genreTags: ['puzzle', 'calm'] })
  ).update({ status: 'unlisted' });
  await product.sql('UPDATE games SET popularity = 5 WHERE id = $1', [popular.gameId]);
  const suggested = async () => shelfIn(await web.get(game.playUrl), 'More like this');
  const reads = async () =>
    (await statementsDuring(() => Promise.all([suggested(), suggested()]), /AS best/)).length;
  expect([await reads(), await reads()]).toEqual([1, 0]);
  expect(await suggested()).toEqual(['both', 'popular', 'plain', 'other']);
  await both.update({ status: 'draft' });
  expect(await suggested()).toEqual(['popular', 'plain', 'other']);
  await publish('late', { genreTags: ['calm'] });
  product.clock.advance(MINUTE);
  expect(await suggested()).toEqual(['popular', 'late', 'plain', 'other']);
});

test('a Game that does not fit a phone comes later there alone, until its next release', async () => {
  await publish('narrow', { title: 'Maze one', genreTags: ['maze'] });
  const wide = await publish('wide', { title: 'Maze two', genreTags: ['maze'] });
  await product.sql(`UPDATE games SET phone_problem = 'Too wide.' WHERE id = $1`, [wide.gameId]);
  const order = async (path, headers) =>
    slugsIn(await web.get(path, headers)).map((slug) => slug.slice(0, -9));
  for (const path of [
    '/',
    '/games?sort=new',
    '/games?genre=maze',
    '/games?q=maze',
    '/games?q=mzae',
    `/games?q=${maker.username}`,
  ]) {
    expect([path, await order(path, IPHONE)]).toEqual([path, ['narrow', 'wide']]);
    expect([path, await order(path, IPAD)]).toEqual([path, ['wide', 'narrow']]);
    expect((await web.get(path)).headers.get('vary')).toContain('User-Agent');
  }
  await wide.release();
  expect(await order('/', IPHONE)).toEqual(['wide', 'narrow']);
});

test("the later of a guest's and an account's plays decides the order and the mark", async () => {
  const [one, two, old] = [await publish('one'), await publish('two'), await publish('old')];
  const longAgo = product.clock.now().getTime();
  await play(one);
  await play(two);
  await one.release();
  product.clock.advance(SECOND);
  const entry = async ({ gameId }, time) =>
    `${gameId}_${(await maker.call('get_game', { gameId })).currentVersionId}_${time}`;
  const games = [
    await entry(one, product.clock.now().getTime()),
    await entry(old, longAgo),
    await entry(two, longAgo),
  ];
  await web.post(`/api/played?games=${games}`);
  expect(await played()).toEqual(['one', 'two', 'old']);
});

test("a play page loads no suggested Game's cover from another host", async () => {
  const other = await publish('other', { coverImageUrl: 'https://tracker.example/a.png' });
  const { text } = await web.get((await publish('one')).playUrl);
  expect([text.includes(other.slug), text.includes('tracker.example')]).toEqual([true, false]);
});
