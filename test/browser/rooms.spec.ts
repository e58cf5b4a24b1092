import { readFileSync } from 'node:fs';
import { PHONE, probeGame, usePlayers } from '../support/browser.js';
import { launchChromium } from '../support/chromium.js';
import { createMigratedDatabase } from '../support/databases.js';
import { connectAgent } from '../support/mcp-clients.js';
import { PlayTab } from '../support/play-tab.js';
import { command, RAISED_LIMITS, startRole } from '../support/processes.js';
import { startProxy } from '../support/proxy.js';
import { until } from '../support/waiting.js';

describe('the SDK', () => {
  const site = usePlayers();
  const LOGGER = probeGame(`<script type="module">
    window.log = [];
    window.room = await MiraDock.rooms.join().catch(({ code }) => code === 'not_found' ? MiraDock.rooms.create() : show(code));
    for (const event of ['join', 'leave', 'presence', 'host', 'ready', 'message', 'state', 'close', 'error']) {
      room?.on(event, (value) => log.push([event, event === 'error' ? value.code : value?.number ?? value]));
    }
    if (room) show('in');
  </script>`);
  const logged = (tab, name) =>
    until(async () => (await tab.evaluate(() => window.log)).findLast(([event]) => event === name));
  let host, friend;

  beforeEach(async () => {
    const { playUrl } = await site.publish(LOGGER, { minPlayers: 2, maxPlayers: 2 });
    host = await site.open(playUrl, {
      device: { permissions: ['clipboard-read', 'clipboard-write'] },
    });
    await host.shows('in');
    await host.evaluate(() => window.room.setState({ level: { n: 1 }, gone: 1 }));
    await host.page.getByRole('button', { name: 'Invite friends' }).click();
    await host.page.getByText('The invite link is copied').waitFor();
    friend = await site.open(await host.page.evaluate(() => navigator.clipboard.readText()));
    await friend.shows('in');
  });

  test('friends meet by link, share messages and state, meet the limits, and pass the host on', async () => {
    await Promise.all([logged(host, 'ready'), logged(friend, 'ready')]);
    await (await site.open(host.page.url())).shows('room_full');
    await friend.evaluate(() => window.room.send({ wave: '👋' }, window.room.hostId));
    expect(await logged(host, 'message')).toEqual(['message', { wave: '👋' }]);
    await host.evaluate(() => window.room.setState({ gone: null }));
    expect(await logged(friend, 'state')).toEqual(['state', { level: { n: 1 } }]);

    await host.evaluate(() => window.room.send('x'.repeat(1e6)));
    expect(await logged(host, 'error')).toEqual(['error', 'invalid_argument']);
    const codes = await host.evaluate(() =>
      Promise.all(
        [{ a: 'x'.repeat(1e6) }, [], { a: window }].map((patch) =>
          window.room.setState(patch).catch(({ code }) => code),
        ),
      ),
    );
    expect(codes).toEqual(['quota_exceeded', 'invalid_argument', 'invalid_argument']);

    await host.evaluate(() => window.room.leave());
    await Promise.all([logged(host, 'close'), logged(friend, 'leave')]);
    // The seat was freed, and not left to lapse.
    expect((await friend.evaluate(() => window.log)).map(([event]) => event)).not.toContain(
      'presence',
    );
    expect(await friend.evaluate(() => [window.room.isHost, window.room.isReady])).toEqual([
      true,
      false,
    ]);
    expect([new URL(host.page.url()).search, host.errors, friend.errors]).toEqual(['', [], []]);
  });

  test('a reload of the page or of the Game takes the same seat, and a lost change is made good', async () => {
    const me = () => friend.evaluate(() => window.room?.me).catch(() => undefined);
    const seat = await me();
    await friend.page.reload();
    expect(await until(me)).toBe(seat);
    await friend.evaluate(() => ((window.room = undefined), location.reload()));
    expect(await until(me)).toBe(seat);

    await site.product.sql(
      `UPDATE rooms SET revision = revision + 1, state = '[["unannounced","7"]]'`,
    );
    expect(await logged(friend, 'state')).toEqual(['state', { unannounced: 7 }]);
  });
});

test('two players on two processes play the example, and play on when one process is killed', async () => {
  const database = await createMigratedDatabase();
  const env = { ...database.env, ...RAISED_LIMITS };
  const servers = [await startRole('api', env), await startRole('api', env)];
  const [proxy, browser] = [await startProxy(), await launchChromium()];
  try {
    await command(['user', 'create', 'ada'], env);
    const agent = await connectAgent(
      servers[0].url,
      await command(['token', 'create', 'ada'], env),
    );
    const example = (name) => readFileSync(`examples/tile-tussle/${name}`, 'utf8');
    const { playUrl } = await agent.call('publish_game', {
      ...JSON.parse(example('game.json')).game,
      html: example('game.html'),
      publish: true,
    });
    const open = async (url, device) => {
      const tab = new PlayTab(await browser.newPage(device), {}, []);
      await tab.goto(url);
      return tab;
    };
    const stayer = await open(playUrl, { viewport: { width: 500, height: 500 } });
    await stayer.game.getByRole('button', { name: 'Play with friends' }).press('Enter');
    await stayer.page.waitForURL(/room=/);
    proxy.targets.push(servers[1].url);
    const mover = await open(stayer.page.url().replace(servers[0].url, proxy.url), PHONE);
    await stayer.game.getByText(/^\d+ seconds$/).waitFor();
    await until(() => mover.evaluate('room?.state.clock < 30'));

    const shows = (tab, text) =>
      tab.game.locator('#scores').getByText(text, { exact: true }).waitFor();
    await mover.page.mouse.move(300, 300);
    await mover.page.mouse.down();
    await mover.page.mouse.move(200, 300);
    await shows(stayer, '10 Guest 2');

    const seat = await mover.evaluate('room.me');
    await servers[1].stop('SIGKILL');
    await shows(mover, '10 You (away)');
    proxy.targets[0] = servers[0].url;
    await shows(mover, '10 You');
    await mover.page.mouse.move(200, 200);
    await stayer.page.keyboard.press('ArrowRight');
    await Promise.all([shows(stayer, '20 Guest 2'), shows(mover, '10 Guest 1')]);
    expect([await mover.evaluate('room.me'), stayer.errors, mover.errors]).toEqual([seat, [], []]);
  } finally {
    await browser.close();
    proxy.close();
    for (const server of servers.reverse()) await server.stop();
    await database.drop();
  }
});
