import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import sharp from 'sharp';
import { readExamples } from '../../scripts/demo-examples.js';
import { processTree } from '../../src/modules/playtest/worker/process-tree.js';
import { board } from '../support/players.js';
import { drawnGame, usePlaytests } from '../support/playtests.js';

const product = usePlaytests();
const examples = await readExamples();
const SPACE = { action: 'key', key: 'Space' };
const wait = (ms) => ({ action: 'wait', ms });
let creator, gameId;

beforeAll(async () => {
  creator = await product.createCreator(undefined, { allTools: true });
  ({ gameId } = await creator.publish({ publish: false }));
  await creator.call('set_game_leaderboards', { gameId, boards: [board('best')] });
});

const playtest = (html, rest = {}) => creator.call('playtest_game', { gameId, html, ...rest });
const problem = (code, words, line?) => ({
  code,
  message: expect.stringContaining(words),
  ...(line && { line }),
});

test.each([
  ['throws at load', drawnGame('player.x = 1;'), problem('uncaught_error', 'player is not', 5)],
  [
    'throws on a key',
    drawnGame('onkeydown = () => {\n  null.jump();\n};'),
    problem('uncaught_error', "reading 'jump'", 6),
  ],
  [
    'rejects a promise',
    drawnGame('(async () => {\n  await 0;\n  JSON.parse("{");\n})();'),
    problem('uncaught_error', 'SyntaxError', 7),
  ],
  [
    'leaves its canvas blank',
    drawnGame('pen.clearRect(0, 0, 400, 300);', '<p>Score: 0'),
    problem('blank', 'canvas'),
  ],
  ['shows nothing', drawnGame('view.remove();'), problem('blank', 'screen')],
  ['loops for ever at load', drawnGame('while (pen) {}'), problem('frozen', 'loop', 5)],
  [
    'loops for ever on a key',
    drawnGame('onkeydown = () => {\n  for (;;) {}\n};'),
    problem('frozen', 'loop', 6),
  ],
  [
    'runs away with memory',
    drawnGame('const kept = [];\nsetInterval(() => kept.push(new Uint8Array(2e8).fill(1)));'),
    problem('memory_limit', '1024 MiB'),
  ],
  [
    'asks a blocked host',
    drawnGame(`fetch(['https:', '', 'levels.invalid', '1'].join('/')).catch(() => {});`),
    problem('blocked_request', 'https://levels.invalid/1', 5),
  ],
  [
    'names an unknown board',
    drawnGame(`MiraDock.leaderboards.submit('bset', 1).catch(() => {});`),
    problem('sdk_call_failed', 'no such leaderboard'),
  ],
])('a valid Game that %s is diagnosed', async (_name, html, expected) => {
  expect((await creator.call('validate_game', { html })).ok).toBe(true);
  const script = [SPACE, wait(expected.code === 'memory_limit' ? 15_000 : 0)];
  expect(await playtest(html, { script })).toMatchObject({ ok: false, problems: [expected] });
});

test.each(examples)('$slug comes back clean', async ({ game, html, boards, skus }) => {
  const { gameId } = await creator.call('publish_game', { ...game, html });
  await creator.call('set_game_leaderboards', { gameId, boards });
  await creator.call('set_game_skus', { gameId, skus });
  const script = [SPACE, { action: 'key', key: 'right', ms: 300 }, { action: 'tap' }];
  expect(await creator.call('playtest_game', { gameId, script })).toMatchObject({
    problems: [],
    readyMs: expect.any(Number),
  });
});

test('it reports pictures, console output and SDK calls, and touches nothing real', async () => {
  const html = drawnGame(`console.warn('fuel', 3, { low: true });
    addEventListener('touchstart', ({ touches: [{ clientX, clientY }] }) => {
      document.body.style.background = 'red';
      MiraDock.leaderboards.submit('best', clientX + clientY);
    });`);
  const { content, structuredContent } = await creator.attempt('playtest_game', {
    gameId,
    html,
    viewport: { width: 360, height: 640, touch: true },
    script: [{ action: 'screenshot' }, { action: 'tap', x: 10, y: 20 }],
  });
  expect(structuredContent).toMatchObject({
    ok: true,
    console: [{ level: 'warning', text: 'fuel 3 {low: true}', line: 5 }],
    sdkCalls: [{ method: 'leaderboards.submit', args: '"best",30' }],
    screen: { isStill: false },
    screenshots: ['at step 0', 'at the end'],
  });
  const greens = [];
  for (const { data } of content.filter(({ type }) => type === 'image')) {
    const picture = sharp(Buffer.from(data, 'base64'));
    expect(await picture.metadata()).toMatchObject({ width: 360, height: 640 });
    greens.push(Math.round((await picture.stats()).dominant.g / 255));
  }
  expect(greens).toEqual([1, 0]);
  expect((await creator.call('get_game_leaderboard', { gameId, boardId: 'best' })).total).toBe(0);
  expect(await product.sql('SELECT FROM plays UNION ALL SELECT FROM playtests')).toEqual([]);
});

test('each playtest starts with empty saves, and a flood of output is cut short', async () => {
  const html = drawnGame(`console.log(localStorage.seen); localStorage.seen = 'yes';
    for (let line = 0; line < 2000; line++) console.log(line, 'x'.repeat(1000));`);
  for (const report of [await playtest(html), await playtest(html)]) {
    expect(report.console[0].text).toBe('undefined');
    expect(JSON.stringify(report).length).toBeLessThan(20_000);
  }
});

test('a Game cannot reach another server on this machine', async () => {
  const arrivals = [];
  const tcp = createServer((socket) => arrivals.push('tcp') && socket.destroy());
  const udp = createSocket('udp4').on('message', () => arrivals.push('udp'));
  await Promise.all([
    once(tcp.listen(0, '127.0.0.1'), 'listening'),
    once(udp.bind(0, '127.0.0.1'), 'listening'),
  ]);
  const html = drawnGame(`const tried = [];
    for (const host of ['127.0.0.1', 'localhost']) {
      const at = host + ':${tcp.address().port}', url = 'http://' + at;
      const add = (tag, fields) => document.body.append(Object.assign(document.createElement(tag), fields));
      for (const attempt of [
        () => fetch(url, { mode: 'no-cors' }),
        () => new WebSocket('ws://' + at),
        () => navigator.sendBeacon(url),
        () => add('img', { src: url }),
        () => add('iframe', { src: url }),
        () => add('link', { rel: 'preconnect', href: url }),
        () => add('link', { rel: 'prefetch', href: url }),
        () => open(url),
        () => setTimeout(() => (location.href = url), 1000),
        () => {
          const urls = ['stun:' + host + ':${udp.address().port}', 'turn:' + at + '?transport=tcp'];
          window.peer = new RTCPeerConnection({ iceServers: [{ urls, username: 'u', credential: 'c' }] });
          peer.createDataChannel('');
          return peer.setLocalDescription();
        },
      ]) tried.push((async () => attempt())().catch(() => {}));
    }
    console.log('tried', tried.length);`);
  try {
    const report = await playtest(html, { script: [wait(2000)] });
    expect(report.console).toContainEqual(expect.objectContaining({ text: 'tried 20' }));
    expect(arrivals).toEqual([]);
  } finally {
    tcp.close();
    udp.close();
  }
});

test('the worker is healthy afterwards, with one browser, which has none of its settings', async () => {
  expect((await playtest(drawnGame())).ok).toBe(true);
  const drivers = [];
  for (const pid of await processTree(process.pid)) {
    const read = (file) => readFile(`/proc/${pid}/${file}`, 'utf8').catch(() => '');
    if ((await read('cmdline')).includes('driver/main.js')) drivers.push(await read('environ'));
  }
  const names = drivers.map((environment) =>
    environment.match(/(?<=^|\0)(?!NODE_CHANNEL)\w+(?==)/g),
  );
  expect(names).toEqual([['PATH', 'HOME', 'TMPDIR']]);
});
