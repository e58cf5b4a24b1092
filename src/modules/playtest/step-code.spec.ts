import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { toScript } from './step-code.js';

async function run(code, globals = {}) {
  const operands = [];
  const operand = (label, value) => (operands.push([label, value]), value);
  const value = await runInNewContext(toScript(code, true), {
    ...globals,
    __playtest: { operand },
  });
  return { value, operands };
}

test.each([
  ['score', 3],
  ['score;;\n// done', 3],
  ['{ score, twice: 2 * score };', { score: 3, twice: 6 }],
  ['{ score; }', 3],
  ['const next = score + 1\nreturn next', 4],
  ['if (score) await 0\n;(score)', 3],
  ['await (score)', 3],
  ['() => score', 3],
  ['async () => { return score }', 3],
  ['function () { return score }', 3],
  ['try { missing } catch { score }', 3],
])('%j gives what its writer meant', async (code, value) => {
  expect((await run(code, { score: 3 })).value).toEqual(value);
});

test('a failed condition is explained by the parts that were read', async () => {
  const { operands } = await run('!over && (score + 1) >= best && never', {
    over: false,
    score: 3,
    best: 9,
  });
  expect(operands).toEqual([
    ['over', false],
    ['score + 1', 4],
    ['best', 9],
  ]);
});

test('a check with = in place of === is refused, since it would pass', () => {
  expect(() => toScript('score = 20', true)).toThrow(SyntaxError);
  expect(toScript('score = 20', false)).toBe('score = 20');
});

test('explaining a condition never changes its value', async () => {
  const { condition } = fc.letrec((tie) => ({
    condition: fc.oneof(
      fc.constantFrom('a', 'b', '1', '"é😀"', 'null', 'a++', 'typeof c', '(a, b)'),
      tie('condition').map((inner) => `!(${inner})`),
      fc
        .tuple(
          tie('condition'),
          fc.constantFrom('&&', '||', '??', '<', '===', '!=', '+'),
          tie('condition'),
        )
        .map(([left, operator, right]) => `(${left})${operator}(${right})`),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(condition, fc.nat(2), fc.nat(2), async (code, a, b) => {
      expect((await run(code, { a, b })).value).toBe(runInNewContext(code, { a, b }));
    }),
    { seed: 16, numRuns: 100 },
  );
});
