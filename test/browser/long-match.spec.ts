import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { launchChromium } from '../support/chromium.js';
import { createMigratedDatabase } from '../support/databases.js';
import { PlayTab } from '../support/play-tab.js';
import { RAISED_LIMITS } from '../support/processes.js';
import { callerOf, signUp } from '../support/sign-up.js';
import { startSteeredApi } from '../support/steered-api.js';
import { until } from '../support/waiting.js';

const DAY = 86_400_000;
const HTML = readFileSync('examples/lantern-line/game.html', 'utf8');
const { game: METADATA } = JSON.parse(readFileSync('examples/lantern-line/game.json', 'utf8'));

let database, browser, recorder;
const servers = [];
/** Every byte that the server has sent to the first player's browser, with nothing compressed. */
let received = '';

async function startServers(now) {
  // The process that holds an embedded database must be the first to start, and the last to stop.
  while (servers.length < 2)
    servers.push(await startSteeredApi({ ...database.env, ...RAISED_LIMITS }, now));
}
async function stopServers() {
  while (servers.length > 0) await servers.pop().stop();
}

beforeAll(async () => {
  database = await createMigratedDatabase();
  recorder = createServer((client) => {
    const server = connect(servers[0].port, '127.0.0.1');
    client.on('data', (data) =>
      server.write(data.toString('latin1').replace(/^Accept-Encoding:.*\r\n/gim, ''), 'latin1'),
    );
    server.on('data', (data) => (received += data.toString('latin1'))).pipe(client);
    for (const [one, other] of [
      [client, server],
      [server, client],
    ])
      one.on('error', () => undefined).on('close', () => other.end());
  }).listen(0, '127.0.0.1');
  await Promise.all([once(recorder, 'listening'), startServers(Date.now())]);
});
afterAll(async () => {
  await browser?.close();
  recorder?.close();
  await stopServers();
  await database.drop();
});

async function open(url, storageState?) {
  const context = await browser.newContext({ storageState });
  const tab = new PlayTab(await context.newPage(), {}, []);
  await tab.page.goto(url);
  return tab;
}

const matchOf = (tab) =>
  tab
    .evaluate(() => window.match && { ...match, on: 0, move: 0, resign: 0 })
    .catch(() => undefined);

/** Plays up to `count` cards. Before each, the first browser must never have had a card of the second's hand. */
async function play(tabs, count) {
  for (let played = 0; ; played++) {
    const seen = await until(async () => {
      const both = await Promise.all(tabs.map(matchOf));
      const [one, two] = both.map((match) => match?.view && JSON.stringify(match.view.turnsLeft));
      return one && one === two && both;
    });
    for (const { card } of seen[0].view.hand) expect(received).toContain(card);
    for (const { card } of seen[1].view.hand) expect(received).not.toContain(card);
    if (played === count || seen[0].result) return seen;

    const mover = tabs[seen.findIndex(({ isMyTurn }) => isMyTurn)];
    await mover.game.locator('button.card:enabled').first().click();
    await until(async () => !(await matchOf(mover)).isMyTurn);
  }
}

test('a card game outlasts its browsers, its processes, a day and a release, and hides the other hand', async () => {
  const { token } = await signUp(servers[0].url, 'creator');
  const call = (name, args) => callerOf(servers[1].url, token)(name, args);
  const { gameId, slug } = await call('publish_game', { ...METADATA, html: HTML, publish: true });
  const sites = () => [`http://127.0.0.1:${recorder.address().port}`, servers[1].url];

  browser = await launchChromium();
  const host = await open(`${sites()[0]}/play/${slug}`);
  await host.game.getByRole('button', { name: 'Play with friends' }).click();
  const invitation = await until(() => new URL(host.page.url()).search);
  const friend = await open(`${sites()[1]}/play/${slug}${invitation}`);
  const before = await play([host, friend], 5);
  const cookies = await Promise.all(
    [host, friend].map(({ page }) => page.context().storageState()),
  );
  await browser.close();

  await stopServers();
  await startServers(Date.now() + DAY);
  const changed = HTML.replace('state.points[player] += gain', 'throw new Error("New rules")');
  expect(changed).not.toBe(HTML);
  await call('update_game', { gameId, html: `${changed}<p>Second release</p>` });

  browser = await launchChromium();
  const waited = before.findIndex(({ isMyTurn }) => isMyTurn);
  const tabs = await Promise.all(
    sites().map((site, index) =>
      open(index === waited ? site : `${site}/play/${slug}${invitation}`, cookies[index]),
    ),
  );
  await tabs[waited].page.getByRole('link', { name: /with Guest/ }).click();
  expect((await play(tabs, 0)).map(({ view }) => view)).toEqual(before.map(({ view }) => view));
  const [one, two] = await play(tabs, Infinity);
  expect([one.status, two.result]).toEqual(['over', one.result]);

  expect(received).toContain('<script type="miradock/rules">');
  expect(received).toContain('["changed",');
  expect(received).not.toContain('Second release');
  const [, rules, page] = /miradock\/rules">([^]*?)<\/script>([^]*)/.exec(HTML);
  const ownLines = rules
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line.length > 25 && !page.includes(line));
  expect(ownLines.length).toBeGreaterThan(20);
  expect(ownLines.filter((line) => received.includes(line))).toEqual([]);
  expect(await call('run_game_rules', { gameId, replay: 'latest' })).toMatchObject({
    ok: true,
    result: one.result,
  });
});
