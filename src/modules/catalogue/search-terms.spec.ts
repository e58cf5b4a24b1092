import fc from 'fast-check';
import { isOneTypoApart, nearKeys } from './search-terms.js';

const LETTERS = [...'abя'];

function typosOf(word) {
  return [...word, ''].flatMap((_letter, at) => {
    const [start, rest] = [word.slice(0, at), word.slice(at)];
    const swapped = start + rest.slice(1, 2) + rest.slice(0, 1) + rest.slice(2);
    const others = LETTERS.flatMap((letter) => [
      start + letter + rest,
      start + letter + rest.slice(1),
    ]);
    return [start + rest.slice(1), swapped, ...others].filter((typo) => typo !== word);
  });
}

test('two words are one typo apart just when a typo makes one of the other, and then they share a key', () => {
  const word = fc.string({ unit: fc.constantFrom(...LETTERS), minLength: 4, maxLength: 5 });
  fc.assert(
    fc.property(word, word, (one, other) => {
      const isTypo = typosOf(one).includes(other);
      expect(isOneTypoApart(one, other)).toBe(isTypo);
      if (isTypo) expect(nearKeys(one).some((key) => nearKeys(other).includes(key))).toBe(true);
    }),
    { seed: 19, numRuns: 3000 },
  );
});
