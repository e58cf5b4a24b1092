import { MAIN_ORIGIN_MODES, PHONE, usePlayers } from '../support/browser.js';
import { WorkerModule } from '../../src/app/worker.module.js';
import { chromiumPath } from '../support/chromium.js';
import { drawnGame } from '../support/playtests.js';
import { until } from '../support/waiting.js';

const levels = (steering) =>
  drawnGame(
    `let level = 0;
    const controls = [{ tilt: null }, { tilt: { gain: 2 } }][Number(!matchMedia('(pointer: coarse)').matches)];
    onpointerdown = async () => {
      await MiraDock.track('level ' + ++level);
      document.querySelector('output').textContent = level;
      if (level === 2) pen.scale(${steering}, 1);
    };`,
    '<output>0</output>',
  );
const [GOOD, BROKEN, PATCHED] = ['1', 'controls.tilt.gain', 'controls.tilt?.gain ?? 1'];

describe('a release that throws on level 2, for phones only', () => {
  const site = usePlayers({ PLAYTEST_CONCURRENCY: '1', CHROMIUM_PATH: chromiumPath() }, [
    WorkerModule,
  ]);

  test('is found, rolled back, patched, proved and seen to be fixed, with MCP alone', async () => {
    const { gameId, playUrl } = await site.publish(levels(GOOD), {
      coverImageUrl: 'https://example.com/a.png',
    });
    const [phone, desktop] = [await site.newPlayer({ device: PHONE }), await site.newPlayer()];
    async function play(...tabs) {
      for (const tab of tabs) {
        await tab.goto(playUrl);
        for (const level of ['1', '2']) {
          await tab.game.locator('canvas').click({ position: { x: 9, y: 9 } });
          await tab.shows(level);
        }
        await tab.evaluate(() => MiraDock.getPlayer());
        await tab.sendHeartbeat();
      }
    }
    const call = (tool, args = {}) => site.call(tool, { gameId, ...args });
    const isFlagged = async () => (await site.call('list_games')).games[0].hasNewErrors;
    const fivePhones = Array(5).fill(phone);
    await play(desktop, ...fivePhones);
    await call('update_game', { html: levels(BROKEN) });
    await play(desktop, ...fivePhones);

    expect(await isFlagged()).toBe(true);
    const insights = await call('get_game_insights');
    expect(insights.findings[0]).toContain(
      'at line 10 is new in the live release. It hit 5 of 5 phone plays',
    );
    expect(insights.errors).toMatchObject([{ status: 'new', line: 10, browsers: { Chrome: 5 } }]);
    const [{ devices, source, versionId }] = insights.errors;
    expect(devices).toEqual({ phone: [5, 5] });
    expect(insights.funnel).toEqual([1, 2].map((level) => ({ name: `level ${level}`, plays: 12 })));
    expect(insights.totals).toMatchObject({ neverLoaded: [0, 12], noInput: [0, 12] });
    expect(JSON.stringify(insights).length).toBeLessThan(4000);

    await call('release_game', { versionId: insights.release.before.versionId });
    expect(await isFlagged()).toBeUndefined();
    await call('restore_game_version', { versionId });
    const tap = { action: 'tap' };
    const playtest = {
      version: 'staged',
      viewport: { width: 360, height: 640, touch: true },
      script: [tap, tap],
    };
    expect((await call('playtest_game', playtest)).problems).toMatchObject([{ line: 10 }]);
    const edits = [{ oldText: source, newText: source.replace(BROKEN, PATCHED) }];
    const patch = await call('edit_game', { baseVersionId: versionId, edits, stage: true });
    expect((await call('playtest_game', playtest)).problems).toEqual([]);
    await call('release_game', { versionId: patch.versionId });

    await play(...fivePhones);
    // Until then, a release's plays may be too young to have met the error.
    site.product.clock.advance(2 * 60 * 60 * 1000);
    const after = await call('get_game_insights', { by: 'version' });
    expect(after.errors).toMatchObject([{ status: 'fixed', versionId, plays: 5 }]);
    const [plays, withError] = ['plays', 'withError'].map((name) => after.columns.indexOf(name));
    expect(after.rows.map((row) => [row[plays], row[withError][0]])).toEqual([
      [6, 0],
      [6, 5],
      [5, 0],
    ]);
  });
});

describe.each(MAIN_ORIGIN_MODES)('with %s', (_name, env) => {
  const site = usePlayers(env);

  test('each kind of error arrives with no code in the Game, and without the player', async () => {
    const { gameId, playUrl, testUrl } = await site.publishFiles({
      'index.html': drawnGame('', '<output></output><script src="js/main.js"></script>'),
      'js/main.js': `const settle = (promise) => promise.catch(() => {});
        MiraDock.getPlayer().then(async ({ displayName, id }) => {
          await settle(fetch('levels/' + 9 + '.json'));
          await settle(fetch('https://stats.' + 'invalid/?who=' + id));
          await settle(MiraDock.leaderboards.submit('bset', 1));
          await settle(MiraDock.rooms.join());
          setTimeout(() => (document.querySelector('output').textContent = 'done'), 200);
          throw new Error('No save for ' + displayName + ' ' + id);
        });`,
    });
    for (const tab of [await site.open(testUrl), await site.openAs(site.owner, playUrl)]) {
      await tab.shows('done');
      await tab.sendHeartbeat();
    }
    const { errors, totals } = await site.call('get_game_insights', { gameId });
    expect(totals).toMatchObject({ plays: 1, noInput: [1, 1] });
    expect(errors.sort((a, b) => a.kind.localeCompare(b.kind))).toMatchObject([
      { kind: 'blocked_request', message: 'https://stats.invalid/', file: 'js/main.js', line: 4 },
      { kind: 'missing_file', message: 'levels/9.json' },
      {
        kind: 'sdk_call_failed',
        message: expect.stringContaining('leaderboards.submit("bset") failed with not_found'),
      },
      {
        message: 'Unhandled rejection: Error: No save for [hidden] [hidden]',
        file: 'js/main.js',
        source: expect.stringContaining('throw new Error'),
      },
    ]);
  });

  test('many missing files do not hide a later exception', async () => {
    const { gameId, playUrl } = await site.publishFiles({
      'index.html': drawnGame(
        `Promise.allSettled([...'abcdefghijkl'].map((name) => fetch(name + '.ogg'))).then(() => {
          setTimeout(() => { throw new Error('Late'); }, 200);
          setTimeout(() => (document.querySelector('output').textContent = 'done'), 400);
        });`,
        '<output></output>',
      ),
    });
    const tab = await site.open(playUrl);
    await tab.shows('done');
    await tab.sendHeartbeat();
    const { errors } = await site.call('get_game_insights', { gameId });
    expect(errors.map(({ kind }) => kind).sort()).toEqual([
      ...Array(5).fill('missing_file'),
      'uncaught_error',
    ]);
  });

  test("the guide's steps and the frame rate arrive", async () => {
    const [, example] = /```js\n([^]*?)```/.exec(
      await site.call('get_guide', { topic: 'insights' }),
    );
    const { gameId, playUrl } = await site.publish(drawnGame(example));
    const tab = await site.open(playUrl);
    const { funnel } = await until(async () => {
      await tab.game.locator('canvas').click();
      await tab.sendHeartbeat();
      const insights = await site.call('get_game_insights', { gameId });
      return insights.totals.lowFps[1] === 1 && insights;
    });
    expect(funnel).toEqual([
      { name: 'started', plays: 1 },
      { name: 'level 1 done', plays: 1, averageValue: 40 },
      { name: 'level 2 done', plays: 1, averageValue: 80 },
    ]);
  });
});
