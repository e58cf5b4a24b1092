import { randomUUID } from 'node:crypto';
import { MINUTE } from '../../src/platform/clock.js';
import { openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { createVisitor, signedInVisitor } from '../support/visitor.js';

const OBSERVATIONS = 20;

const product = useProduct({ LIMIT_OBSERVATIONS_PER_MINUTE: `${OBSERVATIONS}` });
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
  return (messages, steps) =>
    page.call('time', {
      seconds: 0,
      observed: {
        sequence: ++sequence,
        hadInput: true,
        errors: messages.map((message) => ({ kind: 'uncaught_error', message })),
        steps: steps.map((name) => [name, null]),
      },
    });
}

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

test('a Game that sends too often must wait, and no other Game does', async () => {
  const send = await startPlay();
  for (let sent = 0; sent < OBSERVATIONS; sent++) await send([], ['early']);
  expect((await send([], ['late'])).tookObserved).toBe(false);
  expect((await insights()).funnel).toEqual([{ name: 'early', plays: 1 }]);

  const sendOther = await startPlay((await creator.publish()).playUrl);
  expect((await sendOther([], ['started'])).tookObserved).toBe(true);
  product.clock.advance(MINUTE);
  await send([], ['late']);
  expect((await insights()).funnel).toContainEqual({ name: 'late', plays: 1 });
});
