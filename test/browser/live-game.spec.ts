import { WorkerModule } from '../../src/app/worker.module.js';
import { DAY, MINUTE } from '../../src/platform/clock.js';
import { PHONE, probeGame, usePlayers } from '../support/browser.js';
import { colourAt } from '../support/pictures.js';
import { PlayTab } from '../support/play-tab.js';
import { board } from '../support/players.js';
import { until } from '../support/waiting.js';

const site = usePlayers({ LIMIT_SCORES_PER_MINUTE: '20' }, [WorkerModule]);

/** A digit key scores that many points. X opens the door, which is broken until `door` exists. */
const arcade = (fix = '') =>
  probeGame(`<script>${fix}
    show('rounds ' + (localStorage.rounds ?? 0));
    onkeydown = async ({ key }) => {
      if (key === 'x') return show(door.state);
      localStorage.rounds = Number(localStorage.rounds ?? 0) + 1;
      const { rank, recorded } = await MiraDock.leaderboards.submit('best', Number(key));
      show('rank ' + rank + (recorded ? '' : ' unrecorded'));
    };
  </script>`);

async function publishWithBoard(html = arcade()) {
  const game = await site.publish(html);
  await site.call('set_game_leaderboards', { gameId: game.gameId, boards: [board('best')] });
  return game;
}

const button = (play, name) => play.page.getByRole('button', { name });
const boardShows = (play, rows) =>
  until(async () => {
    const shown = await play.page.getByRole('row').allInnerTexts();
    return shown.join().replace(/\s+/g, ' ') === rows.join();
  }, 20);

async function score(play, points, shown) {
  await play.page.keyboard.press(String(points));
  await play.shows(shown);
}

async function report(play, words) {
  await play.page.getByRole('button', { name: 'Report', exact: true }).click();
  await play.page.getByLabel('What happened?').fill(words);
  await button(play, 'Send report').click();
  await button(play, 'Back to the Game').click();
}

it('two players and a guest play; the agent reads it all, fixes the Game and answers', async () => {
  const { gameId, playUrl } = await publishWithBoard();
  const accounts = [
    await site.product.createAccount('Ann'),
    await site.product.createAccount('Bob'),
  ];
  const ann = await site.openAs(accounts[0], playUrl);
  const bob = await site.openAs(accounts[1], playUrl);
  const guest = await site.open(playUrl);
  await score(ann, 5, 'rank 1');
  await score(bob, 7, 'rank 1');
  await score(ann, 2, 'rank 2');
  await score(guest, 6, 'rank 2 unrecorded');
  await boardShows(bob, ['1 Bob 7', '2 Ann 5']);

  await button(ann, 'Like').click();
  await button(ann, 'Like 1').waitFor();
  await button(bob, 'Like').click();
  await button(bob, 'Like 2').waitFor();
  await button(guest, 'Like').click();
  await button(guest, 'Stay a guest').click();

  await ann.page.keyboard.press('x');
  await until(() => ann.errors.length > 0);
  await report(ann, 'The <b>door</b> is stuck');
  await report(guest, 'Too easy');

  await Promise.all([ann, bob, guest].map(({ page }) => page.goto('about:blank')));
  const stats = await until(async () => {
    const read = await site.call('get_game_stats', { gameId });
    return read.metrics.totalSeconds7d > 0 && read;
  });
  expect(stats).toMatchObject({
    playCount: 3,
    uniquePlayers: 2,
    leaderboards: [{ boardId: 'best', entries: 2 }],
    metrics: { plays7d: 3, guestPlays7d: 1, uniquePlayers7d: 3, returnRate7d: 0, likes: 2 },
  });
  const { reports } = await site.call('get_game_reports', { gameId });
  const line =
    arcade()
      .split('\n')
      .findIndex((text) => text.includes('door')) + 1;
  expect(reports).toMatchObject([
    { reporter: 'a guest', description: 'Too easy', technicalDetails: { errors: [] } },
    {
      reporter: 'a Player',
      description: 'The <b>door</b> is stuck',
      versionId: (await site.call('get_game', { gameId })).currentVersionId,
      technicalDetails: {
        browser: expect.stringMatching(/^Chrom/),
        errors: [{ message: expect.stringContaining('door is not defined'), line }],
      },
    },
  ]);

  await site.call('update_game', { gameId, html: arcade('const door = { state: "open" };') });
  const { reportId } = reports[1];
  await site.call('update_game_report', {
    reportId,
    status: 'resolved',
    creatorNote: 'It <opens>.',
  });
  const annAgain = await site.openAs(accounts[0], playUrl);
  await annAgain.shows('rounds 2');
  await score(annAgain, 'x', 'open');
  expect(await annAgain.page.getByRole('listitem').filter({ hasText: 'door' }).innerText()).toMatch(
    /resolved[^]*The <b>door<\/b> is stuck[^]*It <opens>\./i,
  );
  await guest.goto(playUrl);
  await guest.shows('rounds 1');
});

it('a guest who signs in from the same tab keeps their best, across a reload too', async () => {
  const { playUrl } = await publishWithBoard();
  const play = await site.open(playUrl);
  await score(play, 8, 'rank 1 unrecorded');
  await play.goto(playUrl);
  await score(play, 3, 'rank 1 unrecorded');
  await play.page.getByRole('complementary').getByRole('link', { name: 'Sign in' }).click();
  await play.submitSignIn(playUrl, await site.product.createAccount('Cat'));
  await boardShows(play, ['1 Cat 8']);
  expect(await play.evaluate(() => MiraDock.leaderboards.aroundMe('best'))).toMatchObject({
    entries: [{ rank: 1, score: 8, isMe: true }],
  });
});

describe('the outbox', () => {
  const submit = (play, points, boardId = 'best') =>
    play.evaluate(
      (args) => MiraDock.leaderboards.submit(...args).catch(({ code }) => code),
      [boardId, points],
    );
  const notice = (play, text) => play.page.getByText(text).waitFor();
  const stored = (play) =>
    play.page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes('outbox')));
  const emptied = (play) => until(async () => (await stored(play)).length === 0, 30);
  const setOffline = (play, isOffline) => play.page.context().setOffline(isOffline);

  /** What the server has: the scores in every period, the number of Likes, and the reports. */
  async function received(gameId) {
    const scores = await site.product.sql(
      `SELECT username || ' ' || -sort_key AS line FROM board_entries e JOIN accounts a ON a.id = account_id
       JOIN leaderboards b ON b.id = leaderboard_id WHERE game_id = $1 ORDER BY sort_key`,
      [gameId],
    );
    const { metrics } = await site.call('get_game_stats', { gameId });
    const { reports } = await site.call('get_game_reports', { gameId });
    return [scores.map(({ line }) => line), metrics.likes, reports.map((r) => r.description)];
  }

  async function switchTo(play, account, path = '/games') {
    await play.page.context().clearCookies();
    await play.page.goto(`${site.url}/login?next=${path}`);
    await play.enterPassword(account);
    await play.page.waitForURL(`${site.url}${path}`);
  }

  it('a guest’s score, Like and report go to the first account, which signs up days later elsewhere', async () => {
    const { gameId, playUrl } = await publishWithBoard();
    const guest = await site.open(playUrl);
    await score(guest, 8, 'rank 1 unrecorded');
    await button(guest, 'Like').click();
    await button(guest, 'Stay a guest').click();
    await report(guest, 'Too easy');
    await guest.page.close();
    site.product.clock.advance(10 * DAY);

    const play = await guest.newTab((await site.publish(arcade())).playUrl);
    await play.page.goto(`${site.url}/signup`);
    await play.enterPassword({ username: 'dee' });
    await play.page.waitForURL(`${site.url}/`);
    await emptied(play);
    expect(await received(gameId)).toEqual([['dee 8'], 1, ['Too easy']]);
    await play.goto(playUrl);
    await play.page.getByRole('listitem').filter({ hasText: 'Too easy' }).waitFor();

    await switchTo(play, await site.product.createAccount());
    await play.goto(playUrl);
    await boardShows(play, ['1 dee 8']);
    expect(await received(gameId)).toEqual([['dee 8'], 1, ['Too easy']]);
  });

  it('a guest’s Like and half-written report survive signing in', async () => {
    const { playUrl } = await publishWithBoard();
    const play = await site.open(playUrl);
    await button(play, 'Report').click();
    await play.page.getByLabel('What happened?').fill('The door');
    await button(play, 'Cancel').click();
    await button(play, 'Like').click();
    await play.page.getByRole('dialog').getByRole('link', { name: 'Sign in' }).click();
    await play.submitSignIn(playUrl, await site.product.createAccount());
    await play.page.getByRole('button', { name: 'Like 1', pressed: true }).waitFor();
    expect(await play.page.getByLabel('What happened?').inputValue()).toBe('The door');
  });

  it('what is done offline waits for its own account, and arrives once', async () => {
    const { gameId, playUrl } = await publishWithBoard();
    const eve = await site.product.createAccount('eve');
    const play = await site.openAs(eve, playUrl);
    // The report arrives, and its answer is lost.
    await play.page.route('**/reports/send', (route) => route.fetch().then(() => route.abort()));
    await report(play, 'Stuck');
    await setOffline(play, true);
    for (const points of [4, 9, 6]) expect(await submit(play, points)).toBe('unavailable');
    await button(play, 'Like').click();
    for (const noun of ['score', 'Like', 'report'])
      await notice(play, new RegExp(`Your ${noun} .* when the server can be reached`));
    await play.page.close();
    await setOffline(play, false);

    const later = new PlayTab(await play.page.context().newPage(), site, []);
    await switchTo(later, await site.product.createAccount());
    await later.goto(playUrl);
    // This waits for the outbox's first round.
    await later.evaluate(() => MiraDock.leaderboards.top('best'));
    expect(await received(gameId)).toEqual([[], 0, ['Stuck']]);

    await switchTo(later, eve);
    await later.newTab(playUrl);
    await emptied(later);
    expect(await received(gameId)).toEqual([['eve 9'], 1, ['Stuck']]);
  });

  it('a score that a limit refused is sent when the limit allows', async () => {
    const { playUrl } = await publishWithBoard();
    const play = await site.newPlayer();
    await play.page.clock.install();
    await play.signIn(playUrl, await site.product.createAccount('fay'));
    let points = 0;
    await until(async () => (await submit(play, ++points)) === 'rate_limited');
    await notice(play, 'too many were sent at once');
    site.product.clock.advance(MINUTE);
    await play.page.clock.fastForward(MINUTE);
    await boardShows(play, [`1 fay ${points}`]);
    await play.page.getByText('will be sent').waitFor({ state: 'detached' });
  });

  it('the player is told of a score that was refused for good, or whose day has ended', async () => {
    const { gameId, playUrl } = await site.publish(arcade());
    const daily = board('day', { period: 'daily' });
    await site.call('set_game_leaderboards', { gameId, boards: [board('best'), daily] });
    const play = await site.openAs(await site.product.createAccount('gus'), playUrl);
    await setOffline(play, true);
    await Promise.all([submit(play, 1), submit(play, 2, 'day')]);
    await site.call('set_game_leaderboards', { gameId, boards: [daily] });
    site.product.clock.advance(DAY);
    await setOffline(play, false);
    await notice(play, 'was not accepted. This Game no longer has that leaderboard.');
    await notice(play, 'which has ended');
    expect((await received(gameId))[0]).toEqual(['gus 2']);
    expect((await play.evaluate(() => MiraDock.leaderboards.top('day'))).total).toBe(0);

    await play.page.goto(`${site.url}/games`);
    await notice(play, 'was not accepted');
    await button(play, 'Dismiss').first().click();
    await button(play, 'Dismiss').click();
    expect(await stored(play)).toEqual([]);
  });

  it('a preview retries on its scratch data, and stores nothing', async () => {
    const { gameId, testUrl } = await publishWithBoard();
    const play = await site.openAs(await site.product.createAccount(), testUrl);
    await setOffline(play, true);
    await submit(play, 7);
    await button(play, 'Like').click();
    await notice(play, /Your Like .* Keep this page open/);
    expect(await stored(play)).toEqual([]);
    await setOffline(play, false);
    await Promise.all([boardShows(play, ['1 Tester 7']), button(play, 'Like 1').waitFor()]);
    expect(await received(gameId)).toEqual([[], 0, []]);
  });
});

it('a long name, a long score and the report form all fit a phone', async () => {
  const { playUrl } = await publishWithBoard();
  const play = await site.openAs(await site.product.createAccount('w'.repeat(32)), playUrl, {
    device: PHONE,
  });
  await play.evaluate(() => MiraDock.leaderboards.submit('best', 123_456_789));
  await button(play, 'About').click();
  const cell = play.page.getByRole('cell', { name: '123,456,789' });
  await cell.waitFor();
  const lines = await cell.evaluate((element) => {
    const range = new Range();
    range.selectNodeContents(element);
    return range.getClientRects().length;
  });
  const rightEdge = (locator) => locator.evaluate((el) => el.getBoundingClientRect().right);
  expect(lines).toBe(1);
  expect(await rightEdge(cell)).toBeLessThan(PHONE.viewport.width);
  await button(play, 'Report').click();
  expect(await rightEdge(play.page.getByRole('dialog').locator('form'))).toBeLessThan(
    PHONE.viewport.width,
  );
});

it('leaderboard calls fail with a code', async () => {
  const play = await site.open((await publishWithBoard()).playUrl);
  const codes = await play.evaluate(() => {
    const { submit, top } = MiraDock.leaderboards;
    const calls = [submit('best', NaN), submit('best', '1'), top('best', 0), top(), top('other')];
    return Promise.all(calls.map((call) => call.catch(({ code }) => code)));
  });
  expect(codes).toEqual([...Array(4).fill('invalid_argument'), 'not_found']);
});

it('MiraDock.report() opens the form, and only the player can send it', async () => {
  const { gameId, playUrl } = await site.publish(
    probeGame(`<script>
      onkeydown = () => MiraDock.report({ category: 'feedback', description: 'Level 3:' })
        .then(() => show('sent'), ({ code }) => show(code));
    </script>`),
  );
  const play = await site.open(playUrl);
  await play.page.keyboard.press('r');
  await button(play, 'Cancel').click();
  await play.shows('cancelled');
  await play.page.keyboard.press('r');
  await button(play, 'Send report').click();
  await button(play, 'Back to the Game').click();
  await play.shows('sent');
  expect((await site.call('get_game_reports', { gameId })).reports).toMatchObject([
    { category: 'feedback', description: 'Level 3:' },
  ]);
});

it('a report names the version that a Game reloaded into, and the player can keep its errors back', async () => {
  const { gameId, playUrl } = await site.publish(probeGame('<script>oldFault()</script>'));
  const play = await site.open(playUrl);
  await site.call('update_game', { gameId, html: probeGame('<script>newFault()</script>') });
  await Promise.all([
    play.page.waitForResponse('**/version'),
    play.evaluate(() => location.reload()),
  ]);
  await until(() => play.errors.length === 2);
  await report(play, 'With errors');
  await button(play, 'Report').click();
  await play.page.getByLabel("Send the Game's errors").uncheck();
  await report(play, 'Without');
  expect((await site.call('get_game_reports', { gameId })).reports).toMatchObject([
    { isCurrentVersion: true, technicalDetails: { errors: [] } },
    { technicalDetails: { errors: [{ message: expect.stringContaining('newFault') }] } },
  ]);
});

it.each([
  [
    '2d',
    `const pen = canvas.getContext('2d'); pen.fillStyle = 'lime'; pen.fillRect(100, 0, 100, 150);`,
  ],
  [
    'WebGL',
    `const gl = canvas.getContext('webgl');
     (function draw() {
       gl.enable(gl.SCISSOR_TEST); gl.scissor(100, 0, 100, 150);
       gl.clearColor(0, 1, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT);
       requestAnimationFrame(draw);
     })();`,
  ],
])(
  'a tester’s snapshot of a %s canvas becomes the image, and a player’s does not',
  async (_, draw) => {
    const { gameId, playUrl, testUrl } = await site.publish(
      probeGame(`<canvas id="canvas" style="background: blue"></canvas><script>${draw}
      setTimeout(async () => show('accepted ' + (await MiraDock.snapshot()).accepted), 200);
    </script>`),
    );
    await (await site.open(playUrl)).shows('accepted false');
    await (await site.open(testUrl)).shows('accepted true');
    const url = await until(async () => (await site.call('get_game', { gameId })).imageUrl);
    expect([await colourAt(url, 0.1), await colourAt(url)]).toEqual(['blue', 'lime']);
  },
);

it('a removed member’s Game is taken off their page', async () => {
  const { gameId, playUrl } = await site.publish(arcade());
  const member = await site.product.createAccount();
  await site.call('set_game_access', { gameId, mode: 'members' });
  await site.call('add_game_member', { gameId, username: member.username });
  const play = await site.openAs(member, playUrl);
  await site.call('remove_game_member', { gameId, username: member.username });
  await play.page.getByRole('alert').filter({ hasText: 'members only' }).waitFor();
  expect(await play.page.locator('iframe').count()).toBe(0);
});
