import fc from 'fast-check';
import { countPlay } from './count-play.js';
import { sumOf, withinLimits } from './tally.js';

const SEEDED = { seed: 17, numRuns: 200 };

const name = fc.constantFrom(...'abcdefghijklmnopqrstuvwxyz');
const error = name.map((message) => ({ kind: 'missing_file', message }));
const heartbeat = fc.record({
  seconds: fc.nat(2000),
  observed: fc.record({
    loadMs: fc.option(fc.nat(30_000), { nil: undefined }),
    hadInput: fc.boolean(),
    fps: fc.option(fc.nat(60), { nil: undefined }),
    errors: fc.array(error, { maxLength: 10 }),
    steps: fc.array(fc.tuple(name, fc.option(fc.integer({ min: -9, max: 9 })))),
  }),
});
const play = fc.record({
  startedAt: fc.nat(1e9).map((time) => new Date(time)),
  browser: fc.constantFrom('Chrome', 'Safari'),
  heartbeats: fc.array(heartbeat, { minLength: 1, maxLength: 5 }),
});

/** Counts a play after each of its heartbeats. */
function count({ heartbeats, ...rest }) {
  let counted = null;
  const changes = heartbeats.map((sent) => {
    const result = countPlay({ ...rest, ...sent, counted });
    // It is stored as JSON in between.
    counted = JSON.parse(JSON.stringify(result.counted));
    return result.change;
  });
  return sumOf(changes);
}

const tallies = fc.array(play.map(count), { maxLength: 8 });
const playsOf = (items) => items.reduce((sum, { plays }) => sum + plays, 0);
const unordered = ({ counts, errors, steps }) => ({
  counts,
  errors: Object.fromEntries(errors.map((group) => [group.key, group])),
  steps: Object.fromEntries(steps.map((step) => [step.name, step])),
});

test('whatever a page sends, its play counts once in each figure', () => {
  fc.assert(
    fc.property(play, (one) => {
      const { counts, errors, steps } = count(one);
      const { seconds, ...flags } = counts;
      expect([flags.plays, seconds]).toEqual([1, one.heartbeats.at(-1).seconds]);
      for (const flag of Object.values(flags)) expect([0, 1]).toContain(flag);
      const inBands = Object.keys(flags).filter((key) => key.includes(' ') && flags[key]);
      expect(new Set(inBands.map((key) => key.split(' ')[0])).size).toBe(inBands.length);

      const sent = one.heartbeats.map(({ observed }) => observed);
      const messages = new Set(sent.flatMap((each) => each.errors.map(({ message }) => message)));
      expect(errors.map(({ plays }) => plays)).toEqual(Array(Math.min(10, messages.size)).fill(1));
      const tracked = sent.flatMap((each) => each.steps);
      expect(steps).toEqual(
        [...new Set(tracked.map(([step]) => step))].map((step, positions) => {
          const values = tracked.flatMap(([other, value]) =>
            other === step && value !== null ? [value] : [],
          );
          const [valueSum, valueCount] = values.length > 0 ? [Math.max(...values), 1] : [0, 0];
          return { name: step, plays: 1, positions, valueSum, valueCount };
        }),
      );
    }),
    SEEDED,
  );
});

test('tallies add up to the same in any order and grouping, and are not changed by it', () => {
  fc.assert(
    fc.property(tallies, tallies, (some, others) => {
      const before = JSON.stringify([some, others]);
      expect(unordered(sumOf([sumOf(others.toReversed()), sumOf(some)]))).toEqual(
        unordered(sumOf([...some, ...others])),
      );
      expect(JSON.stringify([some, others])).toBe(before);
    }),
    { ...SEEDED, numRuns: 50 },
  );
});

test('limits keep what most plays had, and count the rest', () => {
  fc.assert(
    fc.property(tallies, fc.integer({ min: 1, max: 20 }), (some, limit) => {
      const whole = sumOf(some);
      const cut = withinLimits(whole, limit, limit);
      expect(cut.counts).toMatchObject(whole.counts);
      for (const [list, dropped] of [
        ['errors', 'droppedErrors'],
        ['steps', 'droppedSteps'],
      ]) {
        const ranked = (tally) => tally[list].map(({ plays }) => plays).sort((a, b) => b - a);
        expect(ranked(cut)).toEqual(ranked(whole).slice(0, limit));
        expect(playsOf(cut[list]) + cut.counts[dropped]).toBe(playsOf(whole[list]));
      }
    }),
    { ...SEEDED, numRuns: 100 },
  );
});
