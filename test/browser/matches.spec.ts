import { readFileSync } from 'node:fs';
import { WorkerModule } from '../../src/app/worker.module.js';
import { PHONE, usePlayers } from '../support/browser.js';
import { chromiumPath } from '../support/chromium.js';
import { countingRules, DAILY_RULES, gameWithRules } from '../support/matches.js';
import { board } from '../support/players.js';
import { until } from '../support/waiting.js';

const site = usePlayers({ PLAYTEST_CONCURRENCY: '1', CHROMIUM_PATH: chromiumPath() }, [
  WorkerModule,
]);

const guide = readFileSync('docs/guides/rules.md', 'utf8');
const [HIGH_CARD, BOT] = ['html', 'js'].map(
  (kind) => guide.split(`\`\`\`${kind}\n`)[1].split('```')[0],
);
/** With a cover, so that no worker plays the Game unasked. */
const FOR_TWO = { minPlayers: 2, maxPlayers: 2, coverImageUrl: 'https://example.com/a.png' };

const counter = (label, more?, moves?) =>
  gameWithRules(
    countingRules(more, moves),
    `<h1>${label}</h1><script type="module">
    window.follow = (match) => (window.match = match).on('change', ({ view, status }) =>
      (document.querySelector('output').textContent = '${label} ' + status + ' ' + (view?.sum ?? '-')));
    follow(await MiraDock.matches.join().catch(() => MiraDock.matches.create()));
    </script>`,
  );
const add = (tab, amount) =>
  tab.evaluate((n) => match.move('add', n).catch(({ code }) => code), amount);

async function pair(html) {
  const game = await site.publish(html, FOR_TWO);
  const host = await site.open(game.playUrl);
  await host.page.getByRole('button', { name: 'Invite friends' }).waitFor();
  return { ...game, host, friend: await site.open(host.page.url(), { device: PHONE }) };
}

test("the guide's Game is played through an invitation, and its bot finishes every match", async () => {
  const { host, friend, gameId } = await pair(HIGH_CARD);
  for (let trick = 0; trick < 3; trick++) {
    for (const { game } of [host, friend]) {
      await game.getByText('Lay a card').waitFor();
      await game.locator('p button').first().click();
      await until(async () => (await game.locator('p button').count()) === 2 - trick);
    }
  }
  for (const { game } of [host, friend]) await game.getByText(/You won|You did not win/).waitFor();
  await host.game.getByRole('button', { name: 'New match' }).click();
  await host.page.frameLocator('iframe').getByText('Invite a friend').waitFor();
  expect(await site.call('run_game_rules', { gameId, bot: BOT })).toMatchObject({
    ok: true,
    finished: 100,
  });
});

test('a move whose answer is lost counts once, and a page with no socket still hears', async () => {
  const { host, friend } = await pair(counter('A'));
  await host.shows('A playing 0');
  expect(await host.page.title()).toMatch(/^Your turn/);
  await friend.page.routeWebSocket('**/matches/socket/**', (socket) => socket.close());
  await friend.page.reload();
  await friend.shows('A playing 0');
  await host.page.route(
    '**/matches/move',
    async (route) => route.fetch().then(() => route.abort()),
    { times: 1 },
  );
  expect(await add(host, 3)).toBeUndefined();
  await friend.shows('A playing 3');

  await friend.page.context().setOffline(true);
  expect(await add(friend, 1)).toBe('unavailable');
  await friend.page.context().setOffline(false);
  expect(await Promise.all([add(friend, 11), add(host, 1)])).toEqual([
    'move_refused',
    'move_refused',
  ]);
  await friend.evaluate(() => Promise.allSettled([match.move('add', 1), match.move('add', 1)]));
  await host.shows('A playing 4');
});

test("a match keeps its page, through the Game's own reload and a sign-in, and the next gets the new one", async () => {
  const { host, friend, gameId, playUrl } = await pair(counter('A'));
  const link = host.page.url();
  await site.call('update_game', { gameId, html: counter('B') });
  await host.evaluate(() => setTimeout(() => location.reload()));
  await host.page.waitForEvent('load');
  await host.shows('A playing 0');

  await host.page.goto(`${site.url}/login?next=%2F`);
  await host.enterPassword();
  await host.page.getByRole('link', { name: /with Guest 2/ }).click();
  await host.shows('A playing 0');
  expect(host.page.url()).toBe(link);
  await add(host, 10);
  await friend.shows('A over 10');
  await friend.evaluate(() => void MiraDock.matches.create());
  await friend.shows('B waiting -');

  const late = await site.open(link);
  await late.shows('B waiting -');
  expect(late.page.url()).toContain(`${playUrl}?match=`);
  expect([...host.errors, ...friend.errors, ...late.errors]).toEqual([]);
});

test('a finished match does not keep its players from the new version', async () => {
  const { host, gameId } = await pair(counter('A'));
  await host.shows('A playing 0');
  await site.call('update_game', { gameId, html: counter('B') });
  await add(host, 10);
  await host.shows('A over 10');
  await host.sendHeartbeat();
  await host.page.getByRole('button', { name: /New version/ }).click();
  await host.shows('B waiting -');
});

test('a tab says so when its seat was given up in another, and stops inviting', async () => {
  const first = await site.open((await site.publish(counter('A'), FOR_TWO)).playUrl);
  await first.shows('A waiting -');
  const second = await first.newTab(first.page.url());
  await second.shows('A waiting -');
  await first.evaluate(() => match.resign());
  await second.page.getByText('no such match').waitFor();
  expect(await second.page.getByRole('button', { name: 'Invite friends' }).isVisible()).toBe(false);
});

test('the page marks a verified board, and shows the score that the rules gave', async () => {
  const { gameId, playUrl } = await site.publish(gameWithRules(DAILY_RULES), FOR_TWO);
  await site.call('set_game_leaderboards', { gameId, boards: [board('fewest')] });
  const tab = await site.openAs(site.owner, playUrl);
  await tab.page.getByText('✓ Verified.').waitFor();
  const forged = await tab.evaluate(async () => {
    await (await MiraDock.matches.create()).move('guess', true);
    return MiraDock.leaderboards.submit('fewest', 99).catch(({ code }) => code);
  });
  expect(forged).toBe('invalid_argument');
  await tab.page.locator('.play-me').getByRole('cell', { name: '1', exact: true }).last().waitFor();
});

describe('a playtest', () => {
  const step = (action) => (code) => ({ action, code });
  const [run, waitFor] = [step('eval'), step('waitFor')];
  const playtest = (html, args) =>
    site.call('playtest_game', { html, clock: 'fast', seed: 1, ...args });

  test('runs the real rules for two, through a drop-out and a turn that runs out', async () => {
    const html = counter(
      'A',
      'turnSeconds: 20',
      'bad(state) { console.log("trying"); state.no.such }',
    );
    const myTurn = waitFor('window.match?.isMyTurn');
    const { players } = await playtest(html, {
      players: [
        {
          script: [
            myTurn,
            run('match.move("bad").catch((error) => error.code)'),
            { action: 'wait', ms: 300 },
            run('match.move("add", 2)'),
            run('document.documentElement.outerHTML.includes("secret-")'),
            { ...waitFor('match.result'), ms: 60_000 },
            run('match.result'),
          ],
        },
        {
          script: [
            { action: 'disconnect' },
            { action: 'wait', ms: 1000 },
            run('match.view.sum'),
            { action: 'reconnect' },
            myTurn,
            { action: 'reload' },
            myTurn,
            run('match.view.sum'),
          ],
        },
      ],
    });
    expect(players).toMatchObject([
      {
        values: ['rules_failed', null, false, { winners: [1], reason: 'timeout' }],
        problems: [{ code: 'rules_error', line: 14 }],
        console: [{ level: 'rules', text: 'trying' }],
      },
      { values: [0, 2], problems: [] },
    ]);
    expect(players.map(({ warnings }) => warnings)).toEqual([undefined, undefined]);
  });

  test('refuses a match whose options the rules refuse, as the site does', async () => {
    const setup = `setup({ options }) { if (options.size) throw new Error('Too big'); return { next: 1, secrets: [] } }`;
    const { values, problems } = await playtest(gameWithRules(countingRules(setup), '<h1>A</h1>'), {
      script: [
        run('MiraDock.matches.create({ options: { size: 99 } }).catch(({ code }) => code)'),
        run('MiraDock.matches.mine()'),
      ],
    });
    expect([values, problems]).toEqual([['move_refused', []], []]);
  });

  test("gives a daily puzzle one try for each date, and keeps the Game's own scores off its board", async () => {
    const today = run('MiraDock.matches.create().then((match) => (window.match = match).view)');
    const { values, problems } = await playtest(gameWithRules(DAILY_RULES, '<h1>Daily</h1>'), {
      script: [
        today,
        run(
          'match.move("guess", true).then(() => MiraDock.leaderboards.top("fewest")).then(({ total }) => total)',
        ),
        today,
        { action: 'reload', date: '2026-01-02' },
        today,
        run('MiraDock.leaderboards.submit("fewest", 0).catch(({ code }) => code)'),
      ],
    });
    expect(values).toEqual([values[2], 1, values[0], expect.any(Number), 'invalid_argument']);
    expect(values[3]).not.toBe(values[0]);
    expect(problems).toMatchObject([{ code: 'sdk_call_failed' }]);
  });
});
