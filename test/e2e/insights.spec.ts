import { randomUUID } from 'node:crypto';
import { HOUR, MINUTE } from '../../src/platform/clock.js';
import { gameHtml } from '../support/games.js';
import { openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { createVisitor, signedInVisitor } from '../support/visitor.js';

const OBSERVATIONS = 20;

const product = useProduct({
  LIMIT_OBSERVATIONS_PER_MINUTE: `${2 * OBSERVATIONS}`,
  LIMIT_ADDRESS_OBSERVATIONS_PER_MINUTE: `${OBSERVATIONS}`,
  TRUST_PROXY: '1',
});
let creator, gameId, playUrl, testUrl;
beforeAll(() => product.clock.freeze());
beforeEach(async () => {
  creator = await product.createCreator();
  ({ gameId, playUrl, testUrl } = await creator.publish());
});

const insights = () => creator.call('get_game_insights', { gameId });
/** Names that differ only in their digits would count as one. */
const names = (count) =>
  Array.from({ length: count }, () =>
    randomUUID()
      .replace(/\d/g, (digit) => 'ghijklmnop'[digit])
      .replaceAll('-', ''),
  );

/** Starts a play, and gives a function that sends its next heartbeat. */
async function startPlay(url = playUrl, visitor = createVisitor(product.url)) {
  const page = await openPlay(visitor, url);
  await page.call('start', { guestId: randomUUID(), device: 'desktop' });
  let sequence = 0;
  return (messages, steps, address = '203.0.113.1') => {
    const observed = {
      sequence: ++sequence,
      loadMs: 500,
      hadInput: true,
      errors: messages.map((message) => ({ kind: 'uncaught_error', message })),
      steps: steps.map((name) => [name, null]),
    };
    return page.call('time', { seconds: 0, observed }, { 'x-forwarded-for': address });
  };
}

/** They come slowly enough to stay within the limits. */
async function addPlays(count, messages, steps = []) {
  for (let play = 0; play < count; play++) {
    await (
      await startPlay()
    )(messages, steps);
    product.clock.advance(MINUTE);
  }
}

const release = (title) => creator.call('update_game', { gameId, html: gameHtml(title) });

test('previews count nowhere', async () => {
  await creator.call('update_game', { gameId, title: 'Next', stage: true });
  const owner = await signedInVisitor(product.url, creator);
  for (const send of [
    await startPlay(testUrl),
    await startPlay(`${playUrl}?version=staged`, owner),
  ])
    await send(['Broken'], ['started']);
  const nothing = { totals: { plays: 0 }, release: { plays: 0 }, errors: [], funnel: [], rows: [] };
  expect(await insights()).toMatchObject(nothing);
  expect((await creator.call('list_games')).games[0].hasNewErrors).toBeUndefined();
});

test('one play adds at most 10 errors and 50 steps, whatever it sends', async () => {
  const send = await startPlay();
  await send(names(11), []);
  await send([], names(51));
  await send(['x'.repeat(201)], []);
  await send([], ['x'.repeat(41)]);
  expect(await insights()).toMatchObject({ totals: { plays: 1 }, errors: [], funnel: [] });

  for (let round = 0; round < 3; round++) {
    await send(names(10), names(50));
    const { errors, funnel, leftOut } = await insights();
    expect([errors.length, funnel.length, leftOut]).toEqual([6, 25, { errors: 4, steps: 25 }]);
  }
});

test('a flood of names is cut off, and what most plays had stays', async () => {
  for (let play = 0; play < 2; play++) await (await startPlay())(['Real'], ['real']);
  for (let play = 0; play < 8; play++) {
    await (
      await startPlay()
    )(names(10), names(50));
    if (play % 2) await insights();
  }
  const { totals, errors, funnel, leftOut } = await insights();
  expect(totals).toMatchObject({ plays: 10, withError: [10, 10] });
  expect(errors[0]).toMatchObject({ message: 'Real', plays: 2 });
  expect(funnel).toContainEqual({ name: 'real', plays: 2 });
  expect(leftOut).toEqual({
    errors: 30 - 6,
    steps: 100 - 25,
    droppedErrors: 81 - 30,
    droppedSteps: 401 - 100,
  });
});

test('a new error is listed and named first, however many older ones hit more plays', async () => {
  const older = names(7);
  await addPlays(2, older);
  await release('Second');
  await addPlays(2, older);
  await addPlays(1, ['Fresh']);
  const { errors, findings, leftOut } = await insights();
  expect(errors.at(-1)).toMatchObject({ message: 'Fresh', status: 'maybe_new' });
  expect(findings[0]).toContain('too few to be sure that it is new');
  expect([errors.length, leftOut]).toEqual([6, { errors: 2 }]);
});

test('a step that nobody reaches any more is named, and a new step is no drop', async () => {
  await addPlays(25, [], ['started', 'won']);
  await release('Second');
  await addPlays(12, [], ['started', 'tutorial']);
  expect((await insights()).findings).toEqual([expect.stringContaining('Nothing stands out')]);
  product.clock.advance(2 * HOUR);
  expect((await insights()).findings).toEqual([
    expect.stringMatching(/^None of the live release's 12 plays reached "won", against 100% of 25/),
  ]);
});

test('a drop between two steps of the live release is named', async () => {
  await addPlays(3, [], ['started', 'won']);
  await addPlays(17, [], ['started']);
  expect((await insights()).findings).toEqual([
    expect.stringMatching(/between "started" and "won": 20 reached the first, and 3 the second/),
  ]);
});

test("personal details are hidden, and files' names are not", async () => {
  const id = randomUUID();
  const files = ['atlas@2x.json', 'ui@1.5x.atlas', `native/${id}.json`];
  await addPlays(1, [...files, `No save for kim@2xl.example, ${id} or 10.0.0.7.`]);
  expect((await insights()).errors.map(({ message }) => message).sort()).toEqual(
    [...files, 'No save for [hidden], [hidden] or [hidden].'].sort(),
  );
});

test('an address or a Game that sends too often must wait, and no other does', async () => {
  const send = await startPlay();
  for (const address of ['203.0.113.1', '203.0.113.2']) {
    for (let sent = 0; sent < OBSERVATIONS; sent++)
      expect((await send([], ['early'], address)).tookObserved).toBe(true);
    expect((await send([], ['late'], address)).tookObserved).toBe(false);
  }
  expect((await send([], ['late'], '203.0.113.3')).tookObserved).toBe(false);
  expect((await insights()).funnel).toEqual([{ name: 'early', plays: 1 }]);

  const sendOther = await startPlay((await creator.publish()).playUrl);
  expect((await sendOther([], ['started'])).tookObserved).toBe(true);
  product.clock.advance(MINUTE);
  await send([], ['late']);
  expect((await insights()).funnel).toContainEqual({ name: 'late', plays: 1 });
});
