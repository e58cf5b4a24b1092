import { WorkerModule } from '../../src/app/worker.module.js';
import { PHONE, probeGame, usePlayers } from '../support/browser.js';
import { colourAt } from '../support/pictures.js';
import { board } from '../support/players.js';
import { until } from '../support/waiting.js';

const site = usePlayers({}, [WorkerModule]);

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
