import { WorkerModule } from '../../src/app/worker.module.js';
import { CoversService } from '../../src/modules/playtest/worker/covers.service.js';
import { PlaytestsProcessor } from '../../src/modules/playtest/worker/playtests.processor.js';
import { useProduct } from '../support/product.js';
import { until } from '../support/waiting.js';

// A program that is there, and is no browser.
const BROKEN = { CHROMIUM_PATH: process.execPath, PLAYTEST_CONCURRENCY: '1', LOG_LEVEL: 'silent' };
const LIMITS = {
  LIMIT_PLAYTESTS_AT_ONCE: '1',
  LIMIT_PLAYTEST_QUEUE: '2',
  LIMIT_PLAYTESTS_PER_HOUR: '2',
};
const product = useProduct({ ...BROKEN, ...LIMITS }, [WorkerModule]);

let careless;

async function tester() {
  const { publish, refused } = await product.createCreator();
  const { gameId } = await publish({ publish: false });
  return async () => (await refused('playtest_game', { gameId })).message;
}

test('one account cannot fill the queue, and a refusal for want of a place costs nothing', async () => {
  const [first, second, third] = [await tester(), await tester(), await tester()];
  const { worker } = product.app.get(PlaytestsProcessor);
  await worker.pause(true);
  const waiting = Promise.all([first(), second()]);
  await until(async () => (await product.sql('SELECT FROM playtests')).length === 2);
  expect(await first()).toContain('1 playtests under way');
  expect(await third()).toContain('Too many playtests are waiting');
  await worker.resume();
  expect([...(await waiting), await first()]).toEqual(
    Array(3).fill(expect.stringContaining('no fault of the Game')),
  );
});

const script = (...steps) => ({ script: steps });

test.each([
  [script({ action: 'drag', x: 1 }), 'script.0: Needs toX and toY'],
  [script({ action: 'expect', code: '' }), 'script.0: Needs code'],
  [
    { players: [{}, script({ action: 'eval', code: '1;\nlet = = 2' })] },
    'players.1.script.0.code has a syntax error on its line 2',
  ],
  [script({ action: 'eval', code: '('.repeat(20_000) }), 'script.0.code has a syntax error'],
  [script(...Array(6).fill({ action: 'eval', code: '0'.repeat(20_000) })), '100000 characters'],
  [script({ action: 'drag', toX: 900, toY: 0 }), 'script.0 is outside the 800x600 viewport'],
  [script({ action: 'wait', ms: 21_000 }), 'or use clock: "fast"'],
  [{ ...script({ action: 'wait', ms: 1e12 }), clock: 'fast' }, '1800 seconds'],
  [{ ...script({ action: 'tap' }), players: [{}] }, 'not both'],
  [
    { players: Array(3).fill(script({ action: 'screenshot' }, { action: 'screenshot' })) },
    '4 screenshots',
  ],
  [{ date: '2030-02-30' }, 'Write it as'],
  [{ saves: { big: 'x'.repeat(2 ** 20) } }, 'saves hold 1 MiB'],
  [{ entitlements: ['hat'] }, 'no SKU "hat"'],
])('bad arguments %# are refused before a playtest is used up', async (args, words) => {
  careless ??= await product.createCreator().then(async (creator) => ({
    ...creator,
    gameId: (await creator.publish({ publish: false })).gameId,
  }));
  const { message } = await careless.refused('playtest_game', { gameId: careless.gameId, ...args });
  expect(message).toContain(words);
});

test("a fault of the browser does not use up a version's try at a cover", async () => {
  const { publish, call } = await product.createCreator();
  // With a cover URL, so that the worker does not queue the same job by itself.
  const { gameId } = await publish({ coverImageUrl: 'https://example.com/cover.png' });
  const { currentVersionId } = await call('get_game', { gameId });
  await expect(product.app.get(CoversService).take(gameId, currentVersionId)).rejects.toThrow(
    'browser failed',
  );
  expect(await product.sql('TABLE cover_attempts')).toEqual([]);
});
