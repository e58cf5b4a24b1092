import fc from 'fast-check';
import { countingRules, LIMIT_BREAKERS } from '../../../test/support/matches.js';
import { checkRules, keyOf } from './check-rules.js';
import { advance, leave, NOT_BEGUN } from './referee.js';
import { RulesThreads } from './rules-threads.js';

const NOW = Date.UTC(2026, 5, 1, 23, 30);
const LIMITS = { milliseconds: 5000, memoryMib: 32, stateBytes: 65_536, moves: 50 };
const threads = new RulesThreads(LIMITS, 1);
const impatient = new RulesThreads({ ...LIMITS, milliseconds: 200 }, 1);
afterAll(() => Promise.all([threads.close(), impatient.close()]));

const tableOf = (source, { run } = threads, terms = {}) => ({
  run,
  rules: { key: keyOf(source), source, hasLeave: source.includes('leave') },
  terms: { players: 2, options: '{}', day: '2026-06-01', seed: 'a', dailySeed: 'b', ...terms },
  maxMoves: LIMITS.moves,
});
const begin = async (table) => (await advance(table, NOT_BEGUN, { kind: 'setup' }, NOW)).value;
const move = (table, position, name, argument?) =>
  advance(table, position, { kind: 'move', player: position.turn[0], name, argument }, NOW);

/** The outcome of a move with this code, which is on line 11. */
async function outcomeOf(code, pool = threads, terms = {}) {
  const table = tableOf(
    countingRules('', `test(state, argument, context) { ${code} }`),
    pool,
    terms,
  );
  return move(table, await begin(table), 'test');
}
const valueOf = async (code, terms?) =>
  JSON.parse((await outcomeOf(`state.got = ${code}`, threads, terms)).value.state).got;

test.each(Object.entries(LIMIT_BREAKERS))('%s fails its move only', async (_name, [code, says]) => {
  const table = tableOf(
    countingRules('', `test(state) { ${code} }`),
    says.startsWith('took') ? impatient : threads,
  );
  const position = await begin(table);
  expect((await move(table, position, 'test')).fault).toEqual({
    message: expect.stringContaining(says),
    line: 11,
  });
  expect((await move(table, position, 'add', '3')).value.turn).toEqual([2]);
});

test.each([
  ['throw new Error("No")', { refusal: 'No' }],
  ['throw TypeError("No")', { refusal: 'No' }],
  ['throw "No"', { refusal: 'No' }],
  ['throw new (class extends RangeError {})("No")', { refusal: 'No' }],
  [
    'state.nothing[state.secrets[1]]',
    { fault: { message: expect.stringMatching(/^TypeError/), line: 11 } },
  ],
  [
    'state.seen = new Set()',
    { fault: { message: expect.stringContaining('a Set at "seen"'), line: 11 } },
  ],
  ['state.best = Infinity', { fault: { message: expect.stringContaining('Infinity at "best"') } }],
  ['return { ...state, sum: 1 }', { fault: { message: expect.stringContaining('must change') } }],
  ['return (state.secrets = [...state.secrets])', { value: { turn: [1] } }],
  ['return state.secrets.splice(0, 0)', { value: { turn: [1] } }],
  ['return Promise.resolve()', { fault: { message: 'test must not be async.' } }],
  ['state.next = 0', { fault: { message: expect.stringContaining('from 1 to 2'), line: 3 } }],
  [
    'Object.prototype.toJSON = () => 1',
    { fault: { message: expect.stringContaining('built-in') } },
  ],
  ['console.log("a", { b: 1 })', { logs: ['a {"b":1}'] }],
])('a move that does %s', async (code, outcome) => {
  expect(await outcomeOf(code)).toMatchObject(outcome);
});

test('rules for two, in a Game that was left at one player, say what to raise', async () => {
  const table = tableOf(countingRules('turn: () => [1, 2]'), threads, { players: 1 });
  const { fault } = await advance(table, NOT_BEGUN, { kind: 'setup' }, NOW);
  expect(fault.message).toContain('maxPlayers');
});

test('a move that the rules only inherit is refused', async () => {
  const table = tableOf(countingRules());
  for (const name of ['constructor', '__proto__', 'toString'])
    expect((await move(table, await begin(table), name)).refusal).toContain('no move');
});

test("a match's arguments have a limit together", async () => {
  const table = tableOf(countingRules());
  const full = { ...(await begin(table)), argumentBytes: 256 * 1024 - 1 };
  const { value } = await move(table, full, 'add', '1');
  expect((await move(table, value, 'add', '1')).fault.message).toContain('262144 bytes together');
});

test('the rules reach nothing outside', async () => {
  const names = 'process require fetch setTimeout std os WebAssembly draw'.split(' ');
  const seen = `[${names.map((name) => `typeof ${name}`)}, context.random.constructor('return typeof process')()]`;
  expect(new Set(await valueOf(seen))).toEqual(new Set(['undefined']));
});

test("chance and time are the server's", async () => {
  const code =
    '[Math.random(), context.dailyRandom(), Date.now(), +new Date(), new Date().getHours()]';
  const [one, again, other] = [
    await valueOf(code),
    await valueOf(code),
    await valueOf(code, { seed: 'c' }),
  ];
  expect(one).toEqual([again[0], other[1], NOW, NOW, 23]);
  expect(new Set([one[0], one[1], other[0]]).size).toBe(3);
});

test('nothing but the state lasts from one call to the next, however much a call has churned', async () => {
  const source = `let calls = 0; const table = new Uint8Array(300000);
    ${countingRules(
      '',
      `test(state, size) {
      state.got = [++calls, ++table[size], (globalThis.kept = (globalThis.kept ?? 0) + 1), [].marked ?? 0];
      Array.prototype.marked = 1;
      const junk = Array.from({ length: size / 50 }, (_, index) => ({ ['key' + index]: 'x'.repeat(index % 99) }));
      (function deep(levels) { return levels && deep(levels - 1) })(size % 900);
      if (size % 2) throw new Error(junk.length);
    }`,
    )}`;
  const table = tableOf(source);
  const position = await begin(table);
  await fc.assert(
    fc.asyncProperty(fc.nat(299_999), async (size) => {
      const { value, refusal } = await move(table, position, 'test', `${size}`);
      if (size % 2) expect(refusal).toBe(`${Math.floor(size / 50)}`);
      else expect(JSON.parse(value.state).got).toEqual([1, 1, 1, 0]);
    }),
    { seed: 18, numRuns: 60 },
  );
});

test('any JSON survives a move', async () => {
  const table = tableOf(countingRules('', 'keep(state, value) { state.got = value }'));
  const position = await begin(table);
  await fc.assert(
    fc.asyncProperty(fc.json({ maxDepth: 3, stringUnit: 'binary' }), async (json) => {
      const { value } = await move(table, position, 'keep', json);
      expect(JSON.stringify(JSON.parse(value.state).got)).toBe(JSON.stringify(JSON.parse(json)));
    }),
    { seed: 18 },
  );
});

test.each([
  ['', { turn: [], result: { winners: [2, 3], reason: 'resigned' } }],
  ['leave(state) { state.next = 2 }', { turn: [2], result: null, left: [1] }],
  ['leave() {}', { result: { winners: [2, 3] } }],
  ['leave() { null.a }', { result: { winners: [2, 3] } }],
])('one of three resigns, with %j', async (more, expected) => {
  const table = tableOf(countingRules(more), threads, { players: 3 });
  const { value } = await leave(
    table,
    await begin(table),
    { kind: 'leave', players: [1], reason: 'resigned' },
    NOW,
  );
  expect(value).toMatchObject({ ...expected, steps: 2 });
});

test('the last player who stays wins, whatever result says after the other has left', async () => {
  const more =
    'leave(state) { state.isOver = true }, result: ({ isOver }) => isOver && { winners: [] }';
  const table = tableOf(countingRules(more));
  const resignation = { kind: 'leave', players: [1], reason: 'resigned' } as const;
  expect((await leave(table, await begin(table), resignation, NOW)).value).toMatchObject({
    result: { winners: [2], reason: 'resigned' },
    steps: 2,
  });
});

test.each([
  ['const rules = {}', 'export default', undefined],
  ['\nexport default {,}', 'SyntaxError', 2],
  [`import 'x'; ${countingRules()}`, 'cannot import', undefined],
  [`await 1; ${countingRules()}`, 'await', undefined],
  [`const answer = Math.random(); ${countingRules()}`, 'only inside setup', 1],
  [countingRules('view: undefined'), 'named view', undefined],
  [countingRules('setup: ({ players }) => players.map(String)'), 'cannot begin. TypeError', 13],
  [countingRules('setup: () => DECK'), 'nothing of the page', 13],
  [`module.exports = {}`, 'export default', 1],
  [countingRules('setup() { throw new Error("Pick a size") }'), 'options are {}', 13],
  [countingRules('view: () => () => 1'), 'A view holds a Function', 13],
  [countingRules('turnSeconds: 30 * 86400'), 'turnSeconds must', undefined],
  [countingRules('turn: () => []'), 'Nobody can move', undefined],
])('the check of rules finds a mistake (%#)', async (source, says, line) => {
  expect(await checkRules(threads.run, source, new Date(NOW))).toEqual({
    fault: { message: expect.stringContaining(says), line },
  });
});

test('rules may refuse some numbers of players', async () => {
  const more =
    'boards: ["a"], setup({ players }) { if (players < 3) throw new Error("Three"); return { next: 1, secrets: [] } }';
  expect(await checkRules(threads.run, countingRules(more), new Date(NOW))).toMatchObject({
    boards: ['a'],
  });
});
