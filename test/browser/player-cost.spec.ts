import { MINUTE } from '../../src/platform/clock.js';
import { probeGame, usePlayers } from '../support/browser.js';
import { atOnce } from '../support/counting.js';
import { board, openPlay } from '../support/players.js';
import { statementsDuring } from '../support/statements.js';
import { signedInVisitor } from '../support/visitor.js';
import { until } from '../support/waiting.js';

const site = usePlayers({ LIMIT_PLAYER_REQUESTS_PER_MINUTE: '', LIMIT_PLAYS_PER_MINUTE: '' });

test('a whole page view takes at most 8 statements, with no help from an earlier one', async () => {
  const { product } = site;
  product.clock.freeze();
  const { gameId, playUrl } = await site.publish(probeGame(`<script>show('running')</script>`));
  await site.call('set_game_leaderboards', { gameId, boards: [board('best')] });
  await site.call('set_game_achievements', { gameId, achievements: [{ key: 'won', name: 'Won' }] });
  // The first is last on the board, below the top ten, which is the dearest case.
  const [account] = await atOnce(11, async (score) => {
    const player = await product.createAccount();
    const play = await openPlay(await signedInVisitor(product.url, player), playUrl);
    await play.call('boards/submit', { boardId: 'best', score });
    return player;
  });
  async function view(tab, rows) {
    product.clock.advance(MINUTE);
    const statements = await statementsDuring(async () => {
      await tab.goto(playUrl);
      await tab.shows('running');
      await tab.page.locator('#play-like-count').getByText('0').waitFor();
      await until(async () => (await tab.page.locator('#play-board-rows tr').count()) === rows);
    });
    // Else its heartbeats would count towards the next view.
    await tab.page.route('**/api/play/time', (route) => route.abort());
    return statements;
  }
  const [earlier, guest] = [await site.newPlayer(), await site.newPlayer()];
  const signedIn = await site.newPlayer();
  const [name, value] = (await signedInVisitor(product.url, account)).cookie.split('=');
  await signedIn.page.context().addCookies([{ name, value, url: product.url }]);

  // Each process reads a version's bytes once.
  await view(earlier, 10);
  expect(await view(guest, 10)).toHaveLength(6);
  expect((await view(signedIn, 11)).slice(8)).toEqual([]);
});
