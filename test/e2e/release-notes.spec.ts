import { gameHtml } from '../support/games.js';
import { useProduct } from '../support/product.js';
import { createAdmin, createMaker } from '../support/site.js';
import { createVisitor } from '../support/visitor.js';

const product = useProduct();
let admin, maker, gameId, playUrl, first;

beforeAll(async () => {
  [admin, maker] = await Promise.all([createAdmin(product), createMaker(product)]);
});
beforeEach(async () => {
  product.settings.PUBLISH_REVIEW = false;
  await start();
});

const call = (name, args = {}) => maker.call(name, { gameId, ...args });
const release = (versionId, notes?) => call('release_game', { versionId, notes });
const stage = async () =>
  (await call('update_game', { html: gameHtml('Next'), stage: true })).staged.versionId;
const releaseNew = async (notes?) => release(await stage(), notes);
const states = async () =>
  (await call('list_game_versions')).releases.flatMap(({ notesState }) => notesState ?? []);
const post = (path, form) => maker.web.post(`/app/games/${gameId}/${path}`, form);

async function start(args = {}) {
  ({ gameId, playUrl } = await maker.publish(args));
  first = (await call('get_game')).currentVersionId;
}

/** The notes on a guest's play page, as HTML. */
async function shown() {
  const { text } = await createVisitor(product.url).get(playUrl);
  return [...text.matchAll(/<\/time><p dir="auto">(.*?)<\/p>/gs)].map(([, notes]) => notes);
}

/** Posts the form of the newest entry of the log that has one. */
async function changeOnSite(notes) {
  const { text } = await maker.web.get(`/app/games/${gameId}/versions`);
  return post('versions/notes', { releaseId: /"releaseId" value="(\d+)"/.exec(text)[1], notes });
}

test('players see the latest five notes, as text, until the Creator takes them back', async () => {
  for (const notes of ['1', '2', '3', undefined, '4', '5']) await releaseNew(notes);
  const { versionId } = await releaseNew('<b>6');
  expect(await shown()).toEqual(['&lt;b>6', '5', '4', '3', '2']);
  await post(`versions/${versionId}/release`, { liveVersionId: versionId, notes: '' });
  expect((await shown())[0]).toBe('&lt;b>6');
  await release(versionId, '');
  expect(await shown()).toEqual(['5', '4', '3', '2', '1']);
  await release(versionId, 'Six');
  expect((await shown())[0]).toBe('Six');
  await changeOnSite('');
  expect((await shown())[0]).toBe('5');
});

test('a rollback hides the notes of what it undoes, until that version is live again', async () => {
  await release(first, 'One');
  const { versionId: second } = await releaseNew('Two');
  await release(first, 'Back');
  expect(await shown()).toEqual(['Back', 'One']);
  await releaseNew('Three');
  expect(await states()).toEqual(['public', 'public', 'withdrawn', 'public']);
  await release(second, 'Two');
  expect(await shown()).toEqual(['Two', 'One']);
});

test('notes that release 0.1 writes stay private, whatever is done to them', async () => {
  const [{ id: releaseId }] = await product.sql(
    `WITH noted AS (UPDATE releases SET notes = 'Secret' WHERE game_id = $1 RETURNING id) SELECT * FROM noted`,
    [gameId],
  );
  for (const notes of ['Secret', '', 'Secret']) {
    await release(first, notes);
    await post('versions/notes', { releaseId, notes });
  }
  expect((await release(first, 'Secret')).warnings[1]).toContain('stay private');
  await releaseNew();
  await release(first);
  expect([await shown(), await states()]).toEqual([[], ['private']]);
});

describe('where Games are reviewed', () => {
  beforeEach(() => {
    product.settings.PUBLISH_REVIEW = true;
  });

  test('releases go live, and notes from every path wait for an admin who has seen them', async () => {
    await release(first, 'By tool');
    const revision = await admin.revisionOf(gameId);
    const second = await stage();
    await post('staged/publish', { versionId: second, liveVersionId: first, notes: 'Typo' });
    await changeOnSite('By form');
    const { review, versionId } = await releaseNew('Staged');
    expect(review.pendingChanges.notes).toMatchObject(
      ['Staged', 'By form', 'By tool'].map((text) => ({ text })),
    );
    expect([(await call('get_game')).currentVersionId, await shown()]).toEqual([versionId, []]);
    expect((await admin.decide(gameId, 'approve', { revision })).status).toBe(422);
    expect((await admin.web.get('/admin')).text).toMatch(/Staged.*By form.*By tool/s);
    await admin.decide(gameId, 'approve');
    expect(await shown()).toEqual(['Staged', 'By form', 'By tool']);

    await post(`versions/${first}/release`, { liveVersionId: versionId, notes: 'Back' });
    expect(await shown()).toEqual(['By tool']);
    expect((await release(first, '')).review).toBeUndefined();
  });

  test('rejected notes are kept with the reason until new ones replace them', async () => {
    await release(first, 'Rude');
    await admin.decide(gameId, 'reject', { reason: 'Be kind' });
    expect(await releaseNew()).toMatchObject({
      review: { status: 'rejected', reason: 'Be kind' },
      warnings: [expect.stringContaining('rejected notes')],
    });
    expect((await maker.web.get(`/app/games/${gameId}/settings`)).text).toContain('release log');
    expect((await releaseNew('Kind')).review.status).toBe('pending');
    await admin.decide(gameId, 'approve');
    expect([await shown(), await states()]).toEqual([['Kind'], ['public', 'hidden']]);
  });

  test("a draft's notes are judged with its first publish", async () => {
    await start({ publish: false });
    expect((await release(first, 'Early')).review).toBeUndefined();
    await releaseNew();
    await call('update_game', { publish: true });
    const revision = await admin.revisionOf(gameId);
    await release((await call('get_game')).currentVersionId, 'Late');
    expect((await admin.decide(gameId, 'approve', { revision })).status).toBe(422);
    expect((await admin.web.get('/admin')).text).toMatch(/Late.*Early/s);
    expect(await shown()).toEqual([]);
    await admin.decide(gameId, 'approve');
    expect(await shown()).toEqual(['Late', 'Early']);
  });
});
