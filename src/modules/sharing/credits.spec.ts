import fc from 'fast-check';
import { creditsFor, MAX_CREDITS } from './credits.js';

test('no line of remixes loses its first Creator, or grows past the limit', () => {
  const remixers = fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 40 });
  const property = fc.property(remixers, (line) => {
    let [credits, creatorId] = [[], 'first'];
    for (const [index, remixerId] of line.entries()) {
      const original = { originalId: `game ${index}`, creatorId, title: 'T' };
      const next = creditsFor(remixerId, original, credits);
      expect(next.at(-1)).toEqual(remixerId === creatorId ? credits.at(-1) : original);
      [credits, creatorId] = [next, remixerId];
    }
    expect(credits[0]).toMatchObject({ originalId: 'game 0', creatorId: 'first' });
    expect(credits.length).toBeLessThanOrEqual(MAX_CREDITS);
  });
  fc.assert(property, { seed: 19 });
});
