import { readExamples } from '../../scripts/demo-examples.js';
import { drawnGame, usePlaytests } from '../support/playtests.js';

// The time limit is raised, since these tests are about what happens and not how fast.
const product = usePlaytests({ LIMIT_PLAYTEST_SECONDS: '55' });
const examples = await readExamples();
let creator;

beforeAll(async () => {
  creator = await product.createCreator(undefined, { allTools: true });
  for (const wanted of ['lantern-line', 'five-pearls']) {
    const { slug, game, html, boards, achievements } = examples.find(({ slug }) => slug === wanted);
    await creator.call('publish_game', { ...game, slug, html });
    await creator.call('set_game_leaderboards', { slug, boards });
    await creator.call('set_game_achievements', { slug, achievements });
  }
});

const run = (code) => ({ action: 'eval', code });
const until = (code) => ({ action: 'waitFor', code, ms: 60_000 });
const tap = (text) => ({ action: 'tap', text });
const key = (key) => ({ action: 'key', key });
const RELOAD = { action: 'reload' };
const PHONE = { width: 320, height: 480, touch: true };
const SIDEWAYS = { width: 516, height: 320 };
const playFast = (args) => creator.call('playtest_game', { clock: 'fast', seed: 1, ...args });

const GREEDY = `({ hand }) => ['hang', hand.reduce((a, b) => (b.gain > a.gain ? b : a)).card]`;

/** Picks a square that no clue rules out, and that the most clues point to. */
const DIVER = `({ dives }) => {
  const steps = (a, b) => Math.abs((a % 7) - (b % 7)) + Math.abs(Math.floor(a / 7) - Math.floor(b / 7));
  const hints = (at) => dives.filter(({ square, nearest }) => steps(square, at) === nearest).length;
  const open = [...Array(49).keys()].filter((at) => dives.every(({ square, nearest }) => steps(square, at) >= nearest));
  return ['dive', open.sort((a, b) => hints(b) - hints(a))[0]];
}`;

test.each([
  ['lantern-line', 2, GREEDY],
  ['lantern-line', 3, GREEDY],
  ['lantern-line', 4, GREEDY],
  ['five-pearls', 1, DIVER],
])('bots finish every match of %s for %i', async (slug, players, bot) => {
  const result = await creator.call('run_game_rules', { slug, players, bot, matches: 10, seed: 1 });
  expect(result).toMatchObject({ ok: true, errors: [], stuck: [], botErrors: [] });
  expect(result.winRate).toHaveLength(players);
});

test('two players finish Lantern Line across a reload', async () => {
  const start = [tap('Quick match'), until('match?.isMyTurn'), key('ArrowRight'), key('Enter')];
  const finish = [
    run(`setInterval(() => document.querySelector('button.card:enabled')?.click(), 30)`),
    until('match?.result'),
    run('({ me: match.me, ...match.view, ...match.result })'),
    run(`byId('headline').textContent`),
  ];
  const { players } = await playFast({
    slug: 'lantern-line',
    players: [
      {
        viewport: SIDEWAYS,
        script: [...start, until('match.view.turnsLeft[match.me] === 9'), RELOAD, ...finish],
      },
      { guest: true, viewport: PHONE, script: [...start, ...finish] },
    ],
  });
  expect(players.map(({ problems }) => problems)).toEqual([[], []]);
  for (const { values } of players) {
    const [{ me, points, turnsLeft, winners }, headline] = values.slice(-2);
    expect(turnsLeft).toEqual({ 1: 0, 2: 0 });
    expect(winners).toEqual([1, 2].filter((seat) => points[seat] > points[3 - seat]));
    expect(headline === 'You won!').toBe(winners.includes(me));
  }
});

test('Five Pearls puts the daily try on its board, and not a practice round', async () => {
  const solve = [
    run(`window.bot = setInterval(() => squares[(${DIVER})(match.view)[1]].click(), 30)`),
    until('match.result'),
    run('clearInterval(bot)'),
  ];
  const board = `(await MiraDock.leaderboards.top('dives')).entries.map(({ score }) => score)`;
  const { problems, values, achievements } = await playFast({
    slug: 'five-pearls',
    viewport: PHONE,
    script: [
      ...['Tab', 'Tab', 'Enter'].map(key),
      until('match'),
      ...['ArrowLeft', 'Enter'].map(key),
      until('match.view.dives[0]?.square === 23'),
      ...solve,
      run(`window.afterPractice = ${board}`),
      tap("Today's lagoon"),
      until('match.view.day'),
      tap('Row 4, column 4: deep water'),
      until('match.view.dives.length === 1'),
      ...solve,
      run(`({
        afterPractice,
        dives: match.view.dives.length,
        board: ${board},
        secondTry: (await MiraDock.matches.create()).status,
      })`),
    ],
  });
  expect(achievements).toContain('pearl-diver');
  expect(problems).toEqual([]);
  const { dives, ...seen } = values.at(-1);
  expect(dives).toBeGreaterThanOrEqual(5);
  expect(seen).toEqual({ afterPractice: [], board: [dives], secondTry: 'over' });
});

test("a playtest lists a page's unlocks, and reports a key that it cannot unlock", async () => {
  const { gameId } = await creator.publish({ html: drawnGame() });
  const achievements = [
    { key: 'first', name: 'First' },
    { key: 'moon', name: 'Moon', secret: true },
    { key: 'won', name: 'Won', rulesOnly: true },
  ];
  await creator.call('set_game_achievements', { gameId, achievements });
  const unlock = (name) =>
    run(`await MiraDock.achievements.unlock('${name}').catch(({ code }) => code)`);
  const names = run('(await MiraDock.achievements.list()).map(({ name }) => name)');
  const script = [unlock('first'), RELOAD, ...['first', 'typo', 'won'].map(unlock), names];
  expect(await playFast({ gameId, script })).toMatchObject({
    achievements: ['first'],
    values: [
      { isNew: true, recorded: true },
      { isNew: false, recorded: true },
      'not_found',
      'invalid_argument',
      ['First', 'Secret achievement', 'Won'],
    ],
    problems: ['set_game_achievements', 'rulesOnly'].map((fix) => ({
      code: 'sdk_call_failed',
      message: expect.stringContaining(fix),
    })),
  });
});
