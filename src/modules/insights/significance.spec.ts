import fc from 'fast-check';
import { seededRandom } from '../../../test/support/simulated-plays.js';
import { differenceOf, isTellingAbsence } from './significance.js';

const SEEDED = { seed: 17, numRuns: 500 };
const TRIALS = 4000;

/** The share of `size` plays that show something which each has the chance `rate` to show. */
function draw({ chance }, size, rate) {
  let hits = 0;
  for (let play = 0; play < size; play++) hits += Number(chance(rate));
  return [hits, size];
}

const shareOfTrials = (trial) =>
  Array.from({ length: TRIALS }, trial).filter(Boolean).length / TRIALS;

test('equal rates on each device are no difference, however the mix of devices changes', () => {
  const hundreds = fc.nat(10_000);
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(100), hundreds, hundreds), { maxLength: 3 }),
      (devices) => {
        const pairs = devices.map(([percent, ...sizes]) =>
          sizes.map((size) => [percent * size, 100 * size]),
        );
        expect(differenceOf(pairs)).toBe(0);
      },
    ),
    SEEDED,
  );
});

test('a rise from one release to another is a fall the other way round', () => {
  const share = fc.tuple(fc.nat(500), fc.nat(500)).map(([hits, misses]) => [hits, hits + misses]);
  fc.assert(
    fc.property(fc.array(fc.tuple(share, share), { maxLength: 3 }), (pairs) => {
      expect(differenceOf(pairs) + differenceOf(pairs.map((pair) => pair.toReversed()))).toBe(0);
    }),
    SEEDED,
  );
});

describe('of releases with random plays', () => {
  const someSize = ({ pick }) => pick([0, 3, 20, 100, 500]);

  test('identical ones are called different less than once in 1,000 times', () => {
    const random = seededRandom(1);
    const device = () => {
      const rate = random.pick([0.01, 0.1, 0.5, 0.9]);
      return [0, 1].map(() => draw(random, someSize(random), rate));
    };
    expect(shareOfTrials(() => differenceOf([device(), device(), device()]))).toBeLessThan(0.001);
  });

  test('an error that both can have is called new less than once in 100 times', () => {
    const random = seededRandom(2);
    const isCalledNew = () => {
      const rate = random.pick([0.005, 0.02, 0.1]);
      const [live, [hits, plays]] = [0, 1].map(() => draw(random, someSize(random), rate));
      return hits === 0 && isTellingAbsence([[live, plays]]);
    };
    expect(shareOfTrials(isCalledNew)).toBeLessThan(0.01);
  });

  test('a rise from 20% to 40% is nearly always found in 300 plays of each', () => {
    const random = seededRandom(3);
    const isFound = () => differenceOf([[0.2, 0.4].map((rate) => draw(random, 300, rate))]) === 1;
    expect(shareOfTrials(isFound)).toBeGreaterThan(0.95);
  });
});

test('a gap of under 3 points is never claimed', () => {
  const from50To = (percent) => differenceOf([[50, percent].map((part) => [part * 10_000, 1e6])]);
  expect([46, 48, 52, 54].map(from50To)).toEqual([-1, 0, 0, 1]);
});
