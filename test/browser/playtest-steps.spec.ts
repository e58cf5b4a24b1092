import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { chromiumPath } from '../support/chromium.js';
import { board } from '../support/players.js';
import { drawnGame, usePlaytests } from '../support/playtests.js';
import { addEditor, createMaker } from '../support/site.js';
import { until } from '../support/waiting.js';

const product = usePlaytests({ LIMIT_SCORES_PER_MINUTE: '60' });
const run = (code) => ({ action: 'eval', code });
const wait = (ms) => ({ action: 'wait', ms });
const waitFor = (code, ms?) => ({ action: 'waitFor', code, ms });
let creator;

beforeAll(async () => {
  creator = await product.createCreator(undefined, { allTools: true });
});

const playtest = (html, args = {}) => creator.call('playtest_game', { html, ...args });
const warning = (code, words) => ({ code, message: expect.stringContaining(words) });

test('a Game reads the params that it is given, and shares', async () => {
  const { values } = await playtest(drawnGame(), {
    params: { level: 3 },
    script: [
      run('MiraDock.getParams()'),
      run(
        'Promise.all([{ text: "Hi" }, "Hi"].map((link) => MiraDock.share(link).then(() => "done", ({ code }) => code)))',
      ),
    ],
  });
  expect(values).toEqual([{ level: '3' }, ['done', 'invalid_argument']]);
});

test('a Game that looks at the user agent sees the device that is played on', async () => {
  const script = [run('[/Android/, /Mobile/].map((word) => word.test(navigator.userAgent))')];
  const viewports = [
    { width: 640, height: 360, touch: true },
    { width: 768, height: 1024, touch: true },
    { width: 360, height: 640 },
  ];
  const { players } = await playtest(drawnGame(), {
    players: viewports.map((viewport) => ({ viewport, script })),
  });
  expect(players.map(({ values }) => values[0])).toEqual([
    [true, true],
    [true, false],
    [false, false],
  ]);
});

test("leaderboards have the site's periods and limits, on the Game's clock", async () => {
  const { gameId } = await creator.publish({ html: drawnGame() });
  await creator.call('set_game_leaderboards', {
    gameId,
    boards: [board('today', { period: 'daily' }), board('ever')],
  });
  const ask = (...calls) =>
    run(`Promise.all([${calls.map((call) => `MiraDock.leaderboards.${call}`)}].map((answer) =>
      answer.then(({ entries, best }) => entries?.length ?? best, ({ code }) => code)))`);
  const { players } = await creator.call('playtest_game', {
    gameId,
    clock: 'fast',
    date: '2030-01-31',
    players: [
      {
        script: [
          ask('submit("today", 9)', 'submit("ever", 9)'),
          wait(2000),
          ask('top("ever")', 'top("ever", 1)', 'aroundMe("ever", 0)', 'aroundMe("ever")'),
          ask('top("ever", 101)', 'top("ever", 1.5)', 'aroundMe("ever", 51)'),
          { action: 'reload', date: '2030-02-01' },
          ask('top("today")', 'submit("today", 2)', 'submit("ever", 2)'),
        ],
      },
      {
        script: [
          ask('aroundMe("ever")'),
          ask(...Array(61).fill('submit("ever", 1)')),
          wait(1100),
          ask('submit("ever", 1)'),
        ],
      },
    ],
  });
  expect(players.map(({ values }) => values)).toEqual([
    [[9, 9], [2, 1, 1, 2], Array(3).fill('invalid_argument'), [0, 2, 9]],
    [[0], [...Array(60).fill(1), 'rate_limited'], [1]],
  ]);
});

test.each(['real', 'fast'])('steps see and act, on the %s clock', async (clock) => {
  const html = drawnGame(
    `let score = 40, hover, hasFaded = false;
    onmousemove = ({ x, y }) => (hover = [x, y]);
    go.onclick = () => (go.style.opacity = 0.5);
    go.ontransitionend = () => (hasFaded = true);
    function lose() { null.life; }`,
    '<button id="go" style="transition: 200ms">Go <b>on</b></button><input placeholder="Name">',
  );
  const result = await playtest(html, {
    clock,
    date: '2031-02-03',
    script: [
      { action: 'tap', text: ' go ON' },
      waitFor('hasFaded'),
      { action: 'tap', text: 'Name' },
      { action: 'type', text: 'Zoë 😀' },
      { action: 'move', x: 5, y: 6 },
      run(
        '{ name: document.querySelector("input").value, hover, odd: [NaN, new Set([1n]), view] }',
      ),
      run('await new Promise((done) => setTimeout(done, 100)); new Date().toDateString()'),
      run('void setTimeout(() => missing(), 1)'),
      wait(50),
      run('lose()'),
      run('"never"'),
    ],
  });
  expect(result).toMatchObject({
    ok: false,
    values: [
      { name: 'Zoë 😀', hover: [5, 6], odd: ['NaN', ['1'], '<canvas#view>'] },
      'Mon Feb 03 2031',
      null,
    ],
    problems: [
      { code: 'uncaught_error', step: 7 },
      { code: 'step_failed', step: 9, line: 9 },
    ],
    screenshots: ['at step 9, which failed'],
  });
});

test("an eval has the Game's powers and no more", async () => {
  const attempts = [
    'parent.playtestPage',
    'top.document',
    'playtestBinding',
    'fetch("/setup")',
    'process',
  ];
  const script = attempts.map((code) =>
    run(`try { await ${code}; return 'done' } catch { return 'refused' }`),
  );
  const { values, problems } = await playtest(drawnGame(), {
    script: [...script, run('for (;;);')],
  });
  expect(values).toEqual(attempts.map(() => 'refused'));
  expect(problems).toContainEqual(expect.objectContaining({ code: 'frozen', step: 5 }));
});

test('the fast clock repeats a run exactly, through SDK calls, files and a reload of its own', async () => {
  const html = drawnGame(`class Number {} const log = JSON.parse(sessionStorage.log ?? '[]');
    const note = (what) => (sessionStorage.log = JSON.stringify(log, log.push([what, Date.now() % 1e5, Math.random()])));
    setTimeout(async () => {
      await MiraDock.getPlayer();
      await (await fetch('data:,1')).text();
      note('loaded');
      for (const end = performance.now() + 100; performance.now() < end; );
      await view.animate({ opacity: 0 }, 300).finished;
      note(crypto.randomUUID());
      if (log.length > 2) return;
      location.reload();
      while (localStorage.isBusy) await MiraDock.getPlayer();
    }, 1000);`);
  const play = async (seed, saves = {}) => {
    const script = [waitFor('log.length === 4'), run('log')];
    const { values, problems } = await playtest(html, { clock: 'fast', seed, saves, script });
    expect(problems).toEqual([]);
    return values[0];
  };
  // A page that is busy as it leaves is gone before it can answer the driver.
  const [first, again, other] = [await play(7), await play(7, { isBusy: 1 }), await play(8)];
  expect(again).toEqual(first);
  expect(first.map(([, ms]) => Math.round(ms / 100))).toEqual([10, 14, 24, 28]);
  expect(new Set([...first, ...other].map(([, , random]) => random)).size).toBe(8);
});

test.each(['real', 'fast'])(
  'an eval that reloads keeps its value, on the %s clock',
  async (clock) => {
    const html =
      drawnGame(`const loads = (sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1);
    async function restart() { location.reload(); for (;;) await MiraDock.getPlayer(); }`);
    const script = [run('restart(); loads'), waitFor('loads === 2')];
    expect(await playtest(html, { clock, script })).toMatchObject({ values: [1], problems: [] });
  },
);

test('a Game cannot silence its errors or break the steps, and a step waits for a worker', async () => {
  const html = drawnGame(`class Symbol {}
    onerror = () => true; onunhandledrejection = (event) => event.preventDefault();
    setTimeout(() => null.level);
    setTimeout(async () => null.save);
    const rival = new Worker(URL.createObjectURL(new Blob(['onmessage = () => setTimeout(postMessage, 300, [4])'])));
    rival.onmessage = ({ data }) => (window.move = data);`);
  const result = await playtest(html, {
    clock: 'fast',
    script: [
      run('rival.postMessage(0)'),
      waitFor('window.move'),
      run('move'),
      run('Object.fromEntries = () => JSON.parse("[".repeat(3000) + "]".repeat(3000)); ({})'),
      run('__playtest.find = () => ({ x: 1e308, y: 0 }); 0'),
      { action: 'tap', text: 'Go' },
    ],
  });
  expect(result).toMatchObject({
    values: [null, [4], '…', 0],
    problems: [
      { code: 'uncaught_error', line: 7 },
      { code: 'uncaught_error', line: 8 },
      { code: 'step_failed', step: 5 },
    ],
  });
});

test('the fast clock leaves the same picture, whether a background hides all or lets some through', async () => {
  const html = drawnGame(`const veil = new OffscreenCanvas(400, 300), brush = veil.getContext('2d');
    brush.fillRect(0, 0, 400, 299);
    const paint = (colour, ...area) => { pen.fillStyle = colour; pen.fillRect(...area); };
    const corner = () => [...pen.getImageData(399, 299, 1, 1).data];`);
  const after = (code) => run(`paint('red', 0, 0, 400, 300); ${code}; corner()`);
  const covers = [
    `paint('blue', 0, 0, 400, 300)`,
    `paint('#00f8', 0, 0, 400, 300)`,
    `paint('blue', 0, 0, 399, 300)`,
    'pen.drawImage(veil, 0, 0)',
  ];
  const [real, fast] = [
    await playtest(html, { script: covers.map(after) }),
    await playtest(html, { script: covers.map(after), clock: 'fast' }),
  ];
  expect(real.values).toHaveLength(4);
  expect(fast.values).toEqual(real.values);
});

test('a player drops out and comes back, and one who stays away loses their seat', async () => {
  const html = drawnGame(`let room; const heard = [];
    MiraDock.rooms.join().then((entered) => {
      room = entered;
      room.on('presence', ({ number, isConnected }) => heard.push(number + (isConnected ? ' back' : ' away')));
      for (const event of ['message', 'close', 'leave']) room.on(event, () => heard.push(event));
    });`);
  const [off, on] = [{ action: 'disconnect' }, { action: 'reconnect' }];
  const { players } = await playtest(html, {
    clock: 'fast',
    players: [
      {
        script: [
          waitFor('heard.length'),
          run('room.send(1); room.setState({ turn: 2 })'),
          waitFor('heard.includes("leave")', 40_000),
          run('heard'),
        ],
      },
      {
        script: [
          off,
          wait(1000),
          on,
          waitFor('room.state.turn'),
          off,
          waitFor('heard.includes("close")', 40_000),
          run('heard'),
        ],
      },
    ],
  });
  expect(players).toMatchObject([
    { problems: [], values: [null, ['2 away', '2 back', '2 away', 'leave']] },
    { problems: [], values: [['2 away', '2 back', '2 away', 'close']] },
  ]);
});

test('nothing is hidden: errors, the last lines, objects, and what may be a fault', async () => {
  const html = drawnGame(
    `for (let i = 0; i < 40; i++) console.log(i); console.error('SAVE FAILED', { slot: { ids: [1, 2] } });
    navigator.mediaDevices.getUserMedia({ video: true }).catch(() => {});
    MiraDock.rooms.create();
    setTimeout(() => { for (const end = Date.now() + 600; Date.now() < end; ); }, 200);`,
    '<p style="position: fixed; left: 460px; top: 0; white-space: nowrap">Lives left: 3</p><p hidden>Game over</p>' +
      '<p style="position: fixed; left: 470px">🌵</p><a href="#" style="position: fixed; left: -999px">Skip</a>',
  );
  const result = await playtest(html, {
    viewport: { width: 480, height: 400 },
    script: [wait(500)],
  });
  expect(result.console.map(({ text }) => text).slice(-2)).toEqual([
    '39',
    'SAVE FAILED {slot: {ids: [1, 2]}}',
  ]);
  expect(result.console.length + result.dropped.console).toBe(41);
  expect(result.warnings).toMatchObject([
    warning('console_error', '1 error'),
    warning('tested_alone', 'give players'),
    { code: 'cut_off', message: expect.stringMatching(/off <p> "Lives left: 3" by [^;]*$/) },
    warning('long_frames', 'over 100 ms'),
    { ...warning('feature_refused', 'camera'), line: 6 },
  ]);
  expect(result.bytesToFirstPicture).toBeGreaterThan(html.length);
});

test('screenshots come as links too, without a structured result if asked, and can become the cover', async () => {
  const { gameId } = await creator.publish({ html: drawnGame(), publish: false });
  expect((await creator.call('playtest_game', { gameId })).hint).toContain('structured: false');

  const { content, structuredContent } = await creator.attempt('playtest_game', {
    gameId,
    structured: false,
  });
  expect(structuredContent).toBeUndefined();
  const [url] = JSON.parse(content[0].text).screenshotUrls;
  expect(Buffer.from(await (await fetch(url)).arrayBuffer()).toString('base64')).toBe(
    content[1].data,
  );
  expect(
    await creator.call('set_game_image', { gameId, imageBase64: url, mimeType: 'image/jpeg' }),
  ).toMatchObject({ imageSource: 'upload' });
});

test("an editor can make their playtest's screenshot the cover", async () => {
  const [{ gameId }, editor] = [
    await creator.publish({ html: drawnGame(), publish: false }),
    await createMaker(product),
  ];
  await addEditor(creator, gameId, editor);
  const [imageBase64] = (await editor.call('playtest_game', { gameId })).screenshotUrls;
  expect(
    await editor.call('set_game_image', { gameId, imageBase64, mimeType: 'image/jpeg' }),
  ).toMatchObject({ imageSource: 'upload' });
});

test('an automatic cover shows no prices', async () => {
  const html = drawnGame(`MiraDock.store.list().then((offers) => {
    document.body.style.background = offers.length > 0 ? 'red' : 'lime';
  });`);
  const { gameId } = await creator.publish({ html, publish: false });
  const skus = [{ sku: 'hat', name: 'Hat', kind: 'item', priceCents: 199 }];
  await creator.call('set_game_skus', { gameId, skus });
  await creator.call('update_game', { gameId, publish: true });
  const url = await until(async () => (await creator.call('get_game', { gameId })).imageUrl);
  const { dominant } = await sharp(Buffer.from(await (await fetch(url)).arrayBuffer())).stats();
  expect(dominant.g).toBeGreaterThan(dominant.r);
});

test('`miradock playtest` plays a folder here and a page on the server, and sets its exit status', async () => {
  const cwd = await mkdtemp(join(tmpdir(), 'miradock-test-'));
  const miradock = (args, env = {}) =>
    new Promise((resolve) => {
      const options = {
        cwd,
        env: { PATH: process.env.PATH, CHROMIUM_PATH: chromiumPath(), ...env },
      };
      const command = [
        join(process.cwd(), 'dist/src/main.js'),
        'playtest',
        '--script',
        'steps.json',
        ...args,
      ];
      execFile(process.execPath, command, options, (error, stdout) =>
        resolve([error?.code ?? 0, stdout]),
      );
    });
  try {
    await mkdir(join(cwd, 'game'));
    await writeFile(
      join(cwd, 'game/index.html'),
      drawnGame('', '<script src="rules.js"></script>'),
    );
    await writeFile(join(cwd, 'game/rules.js'), 'let lives = 2;');
    await writeFile(
      join(cwd, 'page.html'),
      drawnGame(`let lives = 3; MiraDock.achievements.unlock('first');`),
    );
    await writeFile(
      join(cwd, 'steps.json'),
      '\uFEFF[{ "action": "expect", "code": "lives === 3" }]\r\n',
    );
    expect(await miradock(['game', '--screenshots', 'shots'])).toEqual([
      1,
      'game:1: error: Step 0: expect gave false: lives was 2 [expect_failed]\n1 problem.\n',
    ]);
    expect(await readdir(join(cwd, 'shots'))).toEqual(['playtest-1.jpg']);
    const server = {
      MIRADOCK_URL: product.url,
      MIRADOCK_TOKEN: creator.token,
      CHROMIUM_PATH: 'none',
    };
    expect(await miradock(['page.html'], server)).toEqual([
      0,
      'Achievements: ["first"]\nNo problems.\n',
    ]);
  } finally {
    await rm(cwd, { recursive: true });
  }
});
