import fc from 'fast-check';
import { paramsIn, readShare } from './shared-params.js';

const names = fc.oneof(
  fc.stringMatching(/^[\w-]{1,32}$/),
  fc.constantFrom('test', 'room', 'version', '__proto__'),
);
const values = fc.oneof(fc.string({ unit: 'grapheme', maxLength: 8 }), fc.double(), fc.boolean());

test("params come back from their link as strings, and never as the page's own query", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(names, values), { maxLength: 5 }), (entries) => {
      const { query } = readShare([{ params: Object.fromEntries(entries) }]);
      const url = new URL(`https://site.test/play/game?room=ABCD&${query}`);
      expect(paramsIn(url.search)).toEqual(
        Object.fromEntries(entries.map(([name, value]) => [name, String(value)])),
      );
      expect([...url.searchParams.keys()].filter((name) => !name.startsWith('p.'))).toEqual([
        'room',
      ]);
    }),
    { seed: 1 },
  );
});

test('what is unset is left out', () => {
  expect(readShare([undefined])).toEqual({ text: '', query: '' });
  expect(readShare([{ text: null, params: { a: undefined, b: null, c: 0 } }])).toEqual({
    text: '',
    query: 'p.c=0',
  });
});

test.each([
  ['Beat me', 'Call MiraDock.share({'],
  [{ text: 'x'.repeat(281) }, '280 characters'],
  [{ params: [1] }, 'must be an object'],
  [{ params: { 'a&test': 1 } }, "param's name"],
  [{ params: { board: [[1]] } }, 'The param board'],
  [{ params: { long: 'x'.repeat(1500) } }, '1500 characters'],
  [{ params: { ...Array(21).fill(1) } }, '20 params'],
])('refusal %#', (given, words) => {
  expect(() => readShare([given])).toThrow(words);
});

test('a link that was written by hand gives no more than the limits', () => {
  const many = Array.from({ length: 30 }, (_, index) => `p.n${index}=1`).join('&');
  expect(Object.keys(paramsIn(many))).toHaveLength(20);
  expect(paramsIn(`p.a=1&p.<b>=2&p.c=${'x'.repeat(2000)}`)).toEqual({ a: '1' });
});
