import fc from 'fast-check';
import { holdBack } from './hold-back.js';

const change = fc.record(
  {
    title: fc.constantFrom('a', 'b', 'c'),
    description: fc.constantFrom(null, 'x', 'y'),
    status: fc.constantFrom('draft', 'unlisted', 'published'),
    maxPlayers: fc.integer({ min: 1, max: 4 }),
  },
  { requiredKeys: [] },
);

test('whatever a Creator does, players see only approved text, and an approval gives what was last asked', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(change, fc.constantFrom('approve', 'reject'))), (steps) => {
      let game = {
        title: 'a',
        description: null,
        status: 'draft',
        maxPlayers: 1,
        publishedAt: null,
      };
      let [asked, approved, waiting] = [game, null, {}];
      for (const step of steps) {
        if (step === 'reject') [asked, waiting] = [game, {}];
        else if (step !== 'approve') {
          const split = holdBack(game, step, waiting, true);
          [game, asked, waiting] = [
            { ...game, ...split.now },
            { ...asked, ...step },
            split.waiting ?? waiting,
          ];
        } else if (Object.keys(waiting).length > 0) {
          [game, waiting] = [{ ...game, ...waiting, publishedAt: new Date() }, {}];
          approved = [game.title, game.description];
        }
        if (game.status !== 'draft') expect([game.title, game.description]).toEqual(approved);
        expect({ ...game, ...waiting, publishedAt: 0 }).toEqual({ ...asked, publishedAt: 0 });
      }
    }),
    { seed: 6, numRuns: 300 },
  );
});
