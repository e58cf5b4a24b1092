import { gameHtml } from '../support/games.js';
import { plain } from '../support/pictures.js';
import { board, openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { createAdmin, createMaker, upload } from '../support/site.js';
import { createVisitor } from '../support/visitor.js';

const product = useProduct({ LIMIT_STORAGE_BYTES: '10000', LIMIT_IMAGE_WAIT_SECONDS: '1' });
let maker, game, gameId, path, first;

beforeEach(async () => {
  maker = await createMaker(product);
  game = await maker.publish({
    html: gameHtml('First'),
    description: 'One\nTwo',
    genreTags: ['a, b'],
  });
  ({ gameId } = game);
  path = `/app/games/${gameId}`;
  first = (await read()).currentVersionId;
});

const read = () => maker.call('get_game', { gameId });
const update = (args) => maker.call('update_game', { gameId, ...args });
const served = async () =>
  /<h1>(\w+)/.exec(await (await fetch(`${product.url}/frame/${gameId}`)).text())[1];
const states = async () =>
  (
    await product.sql('SELECT state FROM versions WHERE game_id = $1 ORDER BY created_at', [gameId])
  ).map(({ state }) => state);

/** Loads a page. The result sends one of its forms, and gives the text of the page that follows. */
async function open(page) {
  const { text } = await maker.web.get(page);
  async function send(action, typed = {}) {
    const [form] = new RegExp(`<form[^>]* action="${path}${action}".*?</form>`, 's').exec(text);
    const hidden = [...form.matchAll(/type="hidden" name="(\w+)"[^>]* value="(.*?)"/g)].map(
      ([, ...field]) => field,
    );
    const answer = await maker.web.post(path + action, { ...Object.fromEntries(hidden), ...typed });
    return (answer.location ? await maker.web.get(answer.location) : answer).text;
  }
  return { text, send };
}

describe('the staged version on the page', () => {
  const CHANGED = 'changed after you opened the page';
  const stage = (args) => update({ ...args, stage: true });

  test('is published as shown, and what was staged later stays staged', async () => {
    await stage({ html: gameHtml('Shown') });
    const page = await open(path);
    await stage({ html: gameHtml('Later'), title: 'Secret' });
    const answer = await page.send('/staged/publish');
    expect([await served(), await read()]).toMatchObject([
      'Shown',
      { title: 'Test Game', staged: { hasHtml: true, metadata: { title: 'Secret' } } },
    ]);
    expect(answer).toContain('Other changes are still staged');
  });

  test('ships no HTML if only text was shown', async () => {
    await stage({ title: 'Shown' });
    const page = await open(path);
    await stage({ html: gameHtml('Later') });
    await page.send('/staged/publish');
    expect([await served(), await read()]).toMatchObject([
      'First',
      { title: 'Shown', staged: { hasHtml: true, metadata: {} } },
    ]);
  });

  test.each([
    ['its staged text', { title: 'Later', stage: true }],
    ['the live HTML', { html: gameHtml('Fix') }],
    ['the live text', { title: 'Fix' }],
  ])('is not published if %s changed since', async (_what, change) => {
    await stage({ html: gameHtml('Shown'), title: 'Shown' });
    const page = await open(path);
    await update(change);
    expect(await page.send('/staged/publish')).toContain(CHANGED);
    expect(await served()).not.toBe('Shown');
  });

  test('is not published if it was discarded since', async () => {
    await stage({ html: gameHtml('Shown') });
    const page = await open(path);
    await maker.call('discard_staged', { gameId });
    expect(await page.send('/staged/publish')).toContain(CHANGED);
  });

  test('is not discarded if something else was staged since', async () => {
    await stage({ html: gameHtml('Shown') });
    const page = await open(path);
    await stage({ html: gameHtml('Later') });
    expect(await page.send('/staged/discard')).toContain(CHANGED);
    expect(await (await open(path)).send('/staged/discard')).toContain('is discarded');
  });

  test('warns that it would undo a fix, before and after', async () => {
    await stage({ html: gameHtml('Staged') });
    expect((await open(path)).text).not.toContain('would undo');
    expect((await upload(maker.web, `${path}/versions`, gameHtml('Fix'))).text).toContain(
      'would undo',
    );
    const page = await open(path);
    expect(page.text).toMatch(/would undo.*Publish anyway/s);
    expect(await page.send('/staged/publish')).toContain('undid a newer change');
    expect(await served()).toBe('Staged');
  });
});

test('the Versions page rolls back, and logs who did it and why', async () => {
  await update({ html: gameHtml('Second') });
  const stale = await open(`${path}/versions`);
  await update({ html: gameHtml('Third') });
  const action = `/versions/${first}/release`;
  expect(await stale.send(action)).toContain('changed after you opened the page');
  const text = await (await open(`${path}/versions`)).send(action, { notes: '<b>Oops' });
  expect(await served()).toBe('First');
  expect(text).toMatch(
    new RegExp(`Rollback.*&lt;b>Oops.*@${maker.username}, on the site.*through <bdi>Test<`),
  );
});

test("a draft's Members page says that members cannot play it yet", async () => {
  const warns = async () => (await open(`${path}/members`)).text.includes('cannot play it yet');
  expect(await warns()).toBe(false);
  await update({ publish: false });
  expect(await warns()).toBe(true);
});

test('a cover that no worker has rendered yet is reported as stored', async () => {
  const body = new FormData();
  body.set('image', new Blob([await plain('red').png().toBuffer()]), 'cover.png');
  const headers = { origin: product.url };
  const { location } = await maker.web.request(`${path}/cover`, { method: 'POST', body, headers });
  expect((await open(location)).text).toMatch(/cover is stored.*at most 5 MiB.*Remove cover/s);
});

describe('a request for review', () => {
  let admin;
  beforeAll(async () => {
    admin = await createAdmin(product);
  });
  beforeEach(() => (product.settings.PUBLISH_REVIEW = true));
  afterEach(() => (product.settings.PUBLISH_REVIEW = false));

  const reject = () => admin.decide(gameId, 'reject', { reason: 'Rude' });
  /** Sends the form as a browser would, with every field as the page filled it in. */
  function save({ text, send }, typed) {
    const fields = [
      ...text.matchAll(/<input name="(\w+)" value(?:="(.*?)")?/g),
      ...text.matchAll(/<textarea name="(\w+)".*?>(.*?)</gs),
      ...text.matchAll(/<select name="(\w+)">.*?value="(\w+)" selected/g),
    ].map(([, name, value = '']) => [name, value]);
    return send('/settings', { ...Object.fromEntries(fields), ...typed });
  }

  test('for new text stays in Settings if it is rejected, and fixing one field sends all of it again', async () => {
    await update({ title: 'Rude', description: 'Long labour' });
    await reject();
    const page = await open(`${path}/settings`);
    expect(page.text).toMatch(/value="Rude".*>Long labour<.*approved text.*Test Game/s);
    expect(await save(page, { title: 'Polite' })).toContain('is with an admin');
    expect(await read()).toMatchObject({
      title: 'Test Game',
      review: {
        status: 'pending',
        pendingChanges: { title: 'Polite', description: 'Long labour' },
      },
    });
  });

  test('to publish is sent again with the fix after a rejection, unless the Game is set to draft', async () => {
    ({ gameId } = await maker.publish({ title: 'Rude' }));
    path = `/app/games/${gameId}`;
    await reject();
    const answer = await save(await open(`${path}/settings`), { title: 'Polite' });
    expect(await read()).toMatchObject({
      title: 'Polite',
      status: 'draft',
      review: { status: 'pending', pendingChanges: { status: 'published' } },
    });
    expect(answer).toContain('is with an admin');
    await reject();
    await save(await open(`${path}/settings`), { status: 'draft' });
    expect((await read()).review).toBeNull();
  });

  test('keeps its rejected text through whatever an agent sends, until it asks again', async () => {
    await update({ title: 'Rude', description: 'Long labour' });
    await reject();
    expect(await update({ title: 'Test Game', html: gameHtml('Fixed') })).toMatchObject({
      review: { status: 'rejected', pendingChanges: { description: 'Long labour' } },
      warnings: [expect.stringContaining('send the rejected description again')],
    });
    const { review, warnings } = await update({ title: 'Polite' });
    expect([review.status, review.pendingChanges, warnings]).toEqual([
      'pending',
      { title: 'Polite', description: 'Long labour' },
      undefined,
    ]);
  });

  test('counts as a live change that older staged text would undo', async () => {
    await update({ title: 'Earliest' });
    await update({ title: 'Staged', stage: true });
    await admin.decide(gameId, 'approve');
    expect((await read()).staged.behindLive).toBe(false);
    const stale = await open(path);
    await update({ title: 'Newer' });
    expect(await stale.send('/staged/publish')).toContain('changed after you opened the page');
    expect((await open(path)).text).toContain('would undo');
    expect((await read()).staged.behindLive).toBe(true);
    expect((await maker.call('publish_staged', { gameId })).warnings).toEqual([
      expect.stringContaining('The title was "Newer"'),
    ]);
  });

  test('is not sent again after a rejection by a form that never showed it, and the page says so', async () => {
    const page = await open(`${path}/settings`);
    await update({ title: 'Rude' });
    await reject();
    expect(await save(page, { maxPlayers: '2' })).toContain('has not been sent again');
    expect((await read()).review).toMatchObject({
      status: 'rejected',
      pendingChanges: { title: 'Rude' },
    });
  });
});

describe('settings', () => {
  let shown;
  beforeEach(async () => {
    [, shown] = /name="shown"[^>]* value="(.*?)"/.exec(
      (await maker.web.get(`${path}/settings`)).text,
    );
  });
  const save = (changes) =>
    maker.web.post(`${path}/settings`, {
      shown,
      ...{
        title: 'Test Game',
        slug: game.slug,
        status: 'published',
        description: 'One\r\nTwo',
        genreTags: 'a, b',
      },
      ...{ coverImageUrl: '', orientation: 'any', minPlayers: '1', maxPlayers: '1', ...changes },
    });

  test('change what was typed, and leave the rest exactly as it is stored', async () => {
    await save({ title: ' Renamed ', maxPlayers: '4', slug: 'New-Slug ' });
    expect(await read()).toMatchObject({
      title: 'Renamed',
      maxPlayers: 4,
      slug: 'new-slug',
      description: 'One\nTwo',
      genreTags: ['a, b'],
    });
    await save({ description: '', genreTags: 'x ,y，z,' });
    expect(await read()).toMatchObject({ description: null, genreTags: ['x', 'y', 'z'] });
  });

  test('leave what an agent changed while the form was open', async () => {
    await update({ publish: false, description: 'Newer' });
    await save({ genreTags: 'x' });
    expect(await read()).toMatchObject({ status: 'draft', description: 'Newer', genreTags: ['x'] });
  });

  test.each([
    [{ title: '' }, 'Title: '],
    [{ status: 'suspended' }, 'Status: '],
    [{ minPlayers: 'many' }, 'Fewest players: '],
    [{ coverImageUrl: 'javascript:alert(1)' }, 'https://'],
    [{ minPlayers: '3' }, 'more than the most players'],
  ])('%j is refused, and what was typed stays in the form', async (changes, message) => {
    const { status, text } = await save({ description: 'Long labour', ...changes });
    expect([status, text.includes(message), text.includes('Long labour')]).toEqual([
      422,
      true,
      true,
    ]);
    expect((await read()).description).toBe('One\nTwo');
  });
});

describe('an upload', () => {
  test('makes a draft, and a file saved on Windows is stored as it is, less its byte-order mark', async () => {
    const html = gameHtml('Café').replaceAll('\n', '\r\n');
    const { text } = await upload(maker.web, '/app/games/new', `\uFEFF${html}`, { title: 'Café' });
    const [page] = /\/app\/games\/[\w-]{36}/.exec(text);
    const [link] = /\/app\/games\/\S+\/download/.exec(
      (await maker.web.get(`${page}/versions`)).text,
    );
    const download = await maker.web.get(link);
    expect([download.text, download.headers.get('content-type')]).toEqual([
      html,
      'application/octet-stream',
    ]);
    expect(await maker.call('get_game', { slug: 'cafe' })).toMatchObject({
      title: 'Café',
      status: 'draft',
    });
  });

  test('is staged or live, as asked', async () => {
    await upload(maker.web, `${path}/versions`, gameHtml('Staged'), { stage: 'on' });
    await upload(maker.web, `${path}/versions`, gameHtml('Direct'));
    expect(await served()).toBe('Direct');
    await maker.web.post(`${path}/staged/publish`);
    expect(await served()).toBe('Staged');
  });

  test.each([
    ['a syntax error', `${gameHtml()}<script>let = = 1</script>`, 'Line 6'],
    ['UTF-16', Buffer.from(`\uFEFF${gameHtml()}`, 'utf16le'), 'Save it as UTF-8'],
    ['nothing in it', '', 'empty'],
    ['more than the quota', gameHtml().padEnd(10_000), 'can delete old versions'],
  ])('with %s is refused, with the cause', async (_what, file, message) => {
    const { status, text } = await upload(maker.web, `${path}/versions`, file);
    expect([status, text]).toEqual([422, expect.stringContaining(message)]);
    expect(await states()).toEqual(['live']);
  });

  test.each(['multipart/form-data', 'multipart/form-data; boundary=x'])(
    'that is damaged (%s) gives 400',
    async (type) => {
      const headers = { 'content-type': type, origin: product.url };
      const body = '--x\r\nContent-Disposition: form-data; name="html"; filename="a"\r\n\r\ncut';
      expect(
        (await maker.web.request(`${path}/versions`, { method: 'POST', headers, body })).status,
      ).toBe(400);
    },
  );
});

describe('an archived version', () => {
  beforeEach(() => update({ html: gameHtml('Second') }));
  const act = async (verb, id = first) =>
    (await maker.web.post(`${path}/versions/${id}/${verb}`)).status;

  test('is previewed by its Creator alone', async () => {
    const url = `${game.playUrl}?version=${first}`;
    const { config } = await openPlay(maker.web, url);
    expect((await maker.web.get(config.documentPath)).text).toContain('First');
    expect((await createVisitor(product.url).get(url)).status).toBe(404);
  });

  test('is staged by a restore, which archives what was staged, even in a full account', async () => {
    await update({ html: gameHtml('Third').padEnd(9600), stage: true });
    await act('restore');
    expect([await served(), await states()]).toEqual(['Second', ['staged', 'live', 'archived']]);
    await maker.call('publish_staged', { gameId });
    expect([await served(), (await read()).currentVersionId]).toEqual(['First', first]);
  });

  test('is not lost when its restore is discarded or replaced', async () => {
    await act('restore');
    await maker.web.post(`${path}/staged/discard`);
    expect(await states()).toEqual(['archived', 'live']);
    await act('restore');
    await update({ html: gameHtml('Third'), stage: true });
    expect(await states()).toEqual(['archived', 'live', 'staged']);
  });

  test("can be deleted, unlike the live one or another Game's", async () => {
    const other = await createMaker(product);
    const foreign = (await other.call('get_game', { gameId: (await other.publish()).gameId }))
      .currentVersionId;
    const live = (await read()).currentVersionId;
    expect([await act('delete', live), await act('delete', foreign), await act('delete')]).toEqual([
      422, 404, 303,
    ]);
    expect((await maker.web.get(`${path}/versions/${foreign}/download`)).status).toBe(404);
    expect(await states()).toEqual(['live']);
  });
});

test('a cheated score is removed, and the ranks close up', async () => {
  await maker.call('set_game_leaderboards', { gameId, boards: [board('best')] });
  const [honest, cheat] = [
    await openPlay(maker.web, game.playUrl),
    await openPlay((await createMaker(product)).web, game.playUrl),
  ];
  await honest.call('boards/submit', { boardId: 'best', score: 5 });
  await cheat.call('boards/submit', { boardId: 'best', score: 9999 });
  for (const playerId of ['nonsense', cheat.config.player.id]) {
    expect(
      (await maker.web.post(`${path}/leaderboards/remove`, { board: 'best', playerId })).status,
    ).toBe(303);
  }
  expect(await honest.call('boards/top', { boardId: 'best', limit: 10 })).toMatchObject({
    total: 1,
    entries: [{ rank: 1, score: 5 }],
  });
});

test('the pages count storage, writes and plays', async () => {
  await (await openPlay(createVisitor(product.url), game.playUrl)).start();
  const meters = [...(await maker.web.get('/app')).text.matchAll(/<progress value="(\d+)"/g)].map(
    ([, used]) => Number(used),
  );
  expect(meters).toEqual([gameHtml('First').length, 1, 1]);
  expect((await maker.web.get(path)).text).toMatch(
    /aria-label="(\d+ \w+: 0; ){29}\d+ \w+: 1, release"/,
  );
});

test('deleting a Game needs its slug, and frees the slug but not the write budget', async () => {
  expect((await maker.web.post(`${path}/delete`, { slug: 'other' })).status).toBe(422);
  await maker.web.post(`${path}/delete`, { slug: game.slug });
  expect((await maker.refused('get_game', { gameId })).code).toBe('not_found');
  await maker.publish({ slug: game.slug });
  expect((await maker.web.get('/app')).text).toContain('<progress value="2"');
});
