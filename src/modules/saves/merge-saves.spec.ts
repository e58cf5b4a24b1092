import fc from 'fast-check';
import { mergeSaves, savedBytes } from './merge-saves.js';

const values = (entries) =>
  Object.fromEntries(
    entries.filter(([, value]) => value !== null).map(([key, value]) => [key, value]),
  );

test('writes that arrive late, or twice, give what they would have given in order', () => {
  const writes = fc
    .array(fc.tuple(fc.constantFrom('a', 'b', '', '__proto__'), fc.option(fc.string())), {
      minLength: 1,
    })
    .map((list) => list.map(([key, value], index) => [key, value, index + 1]));
  const arrivals = writes.chain((list) =>
    fc.tuple(
      fc.constant(list),
      fc.shuffledSubarray([...list, ...list], { minLength: 2 * list.length }),
    ),
  );
  fc.assert(
    fc.property(arrivals, ([inOrder, shuffled]) => {
      const merged = shuffled.reduce((stored, write) => mergeSaves(stored, [write]), []);
      expect(values(merged)).toEqual(
        values([...new Map(inOrder.map(([key, value]) => [key, value]))]),
      );
    }),
    { seed: 20271 },
  );
});

test('a write dated 0 fills a gap and replaces nothing', () => {
  const merged = mergeSaves(
    [['a', 'kept', 0]],
    [
      ['a', 'guest', 0],
      ['b', 'guest', 0],
    ],
  );
  expect(values(merged)).toEqual({ a: 'kept', b: 'guest' });
});

test('only the latest removals are remembered, and they use no quota', () => {
  const merged = mergeSaves(
    [['é', '😀', 1]],
    Array.from({ length: 5000 }, (_, at) => [`key ${at}`, null, at]),
  );
  expect(merged.length).toBeLessThan(1000);
  expect(merged).toContainEqual(['key 4999', null, 4999]);
  expect(savedBytes(merged)).toBe(6);
});
