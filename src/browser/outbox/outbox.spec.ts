import fc from 'fast-check';
import { BrowserRecords } from '../browser-records.js';
import { ServerError } from '../host/server.js';
import { DAY_MS } from './items.js';
import { Outbox } from './outbox.js';

const GAME = { gameId: 'game', title: 'Game' };
const scoreOf = (score, boardId = 'best') => ({ ...GAME, kind: 'score', boardId, score });

/** One browser's storage, and a function that opens a page in it. */
function createBrowser() {
  const records = new BrowserRecords('', null);
  const open = (accountId, deliver, clockOffset = 0) =>
    new Outbox({ records, courier: { deliver }, accountId, isGuest: !accountId, clockOffset });
  return { records, open };
}

const steps = fc.array(
  fc.oneof(
    fc.record({ open: fc.constantFrom(null, 'ann', 'bob') }),
    fc.record({ network: fc.constantFrom('up', 'down', 'loses answers') }),
    fc.record({ tab: fc.nat(), score: fc.integer({ min: 0, max: 99 }) }),
    fc.record({ tab: fc.nat(), liked: fc.boolean() }),
    fc.record({ tab: fc.nat() }),
  ),
  { maxLength: 40, size: 'max' },
);

test('through any outages, tabs and sign-ins, each account gets its own extremes and last Like', async () => {
  await fc.assert(
    fc.asyncProperty(steps, async (list) => {
      const browser = createBrowser();
      const [done, received] = [
        { ann: [], bob: [], null: [] },
        { ann: [], bob: [] },
      ];
      const tabs = [];
      let [network, signedIn, time] = ['up', null, Date.UTC(2030, 0, 1)];
      const now = jest.spyOn(Date, 'now').mockImplementation(() => time);
      const open = (accountId) => {
        signedIn = accountId;
        if (accountId) done[accountId].push(...done.null.splice(0));
        const outbox = browser.open(accountId, async (item) => {
          if (network === 'down') throw new ServerError('offline', '');
          if (accountId !== signedIn) throw new ServerError('unauthorized', '');
          received[accountId].push(item);
          if (network !== 'up') throw new ServerError('offline', '');
          return {};
        });
        tabs.push({ accountId, outbox });
        return outbox.retry();
      };
      try {
        await open(null);
        for (const step of list) {
          time++;
          if ('open' in step) await open(step.open);
          else if ('network' in step) network = step.network;
          else {
            const { accountId, outbox } = tabs[step.tab % tabs.length];
            if ('score' in step) done[accountId].push(outbox.add(scoreOf(step.score)));
            if ('liked' in step && accountId)
              done[accountId].push(outbox.add({ ...GAME, kind: 'like', liked: step.liked }));
            await outbox.retry();
          }
        }
        network = 'up';
        for (const accountId of ['ann', 'bob']) await open(accountId);
      } finally {
        now.mockRestore();
      }
      const summary = (items) => {
        const scores = items.flatMap(({ score }) => score ?? []);
        const like = items.findLast(({ kind }) => kind === 'like');
        return [Math.min(...scores), Math.max(...scores), like?.liked];
      };
      for (const name of ['ann', 'bob']) {
        expect(summary(received[name])).toEqual(summary(done[name]));
        expect(done[name].map(({ id }) => id)).toEqual(
          expect.arrayContaining(received[name].map(({ id }) => id)),
        );
      }
      expect(browser.records.list()).toEqual([]);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test('a Game cannot fill the outbox, and the player hears of a score that found no room', async () => {
  const outbox = createBrowser().open('ann', undefined);
  for (let count = 0; count < 300; count++) outbox.add(scoreOf(count));
  expect(outbox.list().map(({ score }) => score)).toEqual([0, 299]);
  for (let count = 0; count < 200; count++) outbox.add(scoreOf(1, `board-${count}`));
  outbox.add({ ...scoreOf(1), gameId: 'other' });
  expect(outbox.list()).toHaveLength(129);

  const lost = [];
  outbox.listen((change) => change.lost && lost.push(change.lost.boardId));
  const offline = () => Promise.reject(new ServerError('offline', 'Down'));
  await expect(outbox.sendNow(outbox.add(scoreOf(1, 'extra')), offline)).rejects.toThrow('Down');
  expect(lost).toEqual(['extra']);
});

test('unlocks are kept once each, and neither they nor scores crowd the others out', () => {
  const outbox = createBrowser().open(null, undefined);
  const unlock = (gameId, key) => outbox.add({ ...GAME, gameId, kind: 'unlock', key });
  for (let count = 0; count < 3; count++) unlock('game', 'same');
  expect(outbox.list()).toHaveLength(1);
  for (let game = 0; game < 6; game++)
    for (let count = 0; count < 101; count++) unlock(`game-${game}`, `key-${count}`);
  expect([outbox.waiting('game-0').length, outbox.list().length]).toEqual([100, 500]);
  outbox.add(scoreOf(1));
  expect(outbox.list()).toHaveLength(501);
});

test('a score expires with a notice after 30 days, and anybody’s page deletes it after 60', async () => {
  const { records, open } = createBrowser();
  open('ann', undefined).add(scoreOf(1));
  await open('ann', undefined, 31 * DAY_MS).flush();
  expect(records.list()).toMatchObject([
    { outcome: { refusal: expect.stringMatching(/30 days/) } },
  ]);
  open('bob', undefined, 61 * DAY_MS);
  expect(records.list()).toEqual([]);
});
