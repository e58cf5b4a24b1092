import fc from 'fast-check';
import { SLUG, slugsFor } from './slugs.js';

test.each([
  ['Moon Hop!', /^moon-hop$/],
  ['Crème Brûlée', /^creme-brulee$/],
  ['Змейка', /^zmejka$|^zmeyka$/],
  ['ＴＥＴＲＡ', /^tetra$/],
  ['Go', /^go-[0-9a-f]{6}$/],
  ['貪吃蛇', /^game-[0-9a-f]{6}$/],
])('%s gives %s', (title, expected) => {
  expect(slugsFor(title).next().value).toMatch(expected);
});

test('any title gives valid and different slugs', () => {
  const titles = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ size: 'max', maxLength: 200 }),
  );
  fc.assert(
    fc.property(titles, (title) => {
      const [first, second] = slugsFor(title);
      expect([SLUG.test(first), SLUG.test(second), first === second]).toEqual([true, true, false]);
    }),
    { seed: 20265, numRuns: 300 },
  );
});
