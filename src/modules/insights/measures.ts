import { DAY, utcDay } from '../../platform/clock.js';
import type { Slice } from './slices.js';
import { addCounts, BANDS } from './tally.js';
import type { Counts, Distribution } from './tally.js';

/** How many, and out of how many. */
export type Share = [count: number, of: number];

interface Measure {
  /** Follows a share in a sentence. */
  words: string;
  isGood: boolean;
  /** A play that is still going on has not shown this yet. */
  needsWholePlays: boolean;
  /** A day counts only once this many more have ended. */
  daysAfter?: number;
  shareIn: (counts: Counts) => Share;
}

/** The plays whose value is at least `from`, and below `to`. Both are ends of bands. */
function between(counts: Counts, distribution: Distribution, from = 0, to = Infinity): number {
  return [0, ...BANDS[distribution]].reduce(
    (sum, start, band) =>
      sum + (start >= from && start < to ? (counts[`${distribution} ${band}`] ?? 0) : 0),
    0,
  );
}

const returns = (days: 1 | 7): Measure => ({
  words: `of new players came back ${days === 1 ? 'the next day' : 'a week later'}`,
  isGood: true,
  needsWholePlays: false,
  daysAfter: days,
  shareIn: (counts) => [counts[`cohort ${days}`] ?? 0, counts['cohort 0'] ?? 0],
});

/** docs/guides/insights.md defines each. */
export const MEASURES = {
  withError: {
    words: 'of plays had an error',
    isGood: false,
    needsWholePlays: true,
    shareIn: ({ hadError = 0, plays = 0 }) => [hadError, plays],
  },
  neverLoaded: {
    words: 'of plays ended before the Game had loaded',
    isGood: false,
    needsWholePlays: true,
    shareIn: (counts) => [(counts.plays ?? 0) - between(counts, 'loadSeconds'), counts.plays ?? 0],
  },
  slowLoad: {
    words: 'of loads took 5 s or more',
    isGood: false,
    needsWholePlays: false,
    shareIn: (counts) => [between(counts, 'loadSeconds', 5), between(counts, 'loadSeconds')],
  },
  noInput: {
    words: 'of plays got no input',
    isGood: false,
    needsWholePlays: true,
    shareIn: ({ hadInput = 0, plays = 0 }) => [plays - hadInput, plays],
  },
  overAMinute: {
    words: 'of plays lasted a minute or more',
    isGood: true,
    needsWholePlays: true,
    shareIn: (counts) => [between(counts, 'playSeconds', 60), counts.plays ?? 0],
  },
  lowFps: {
    words: 'of measured plays ran below 30 frames a second',
    isGood: false,
    needsWholePlays: false,
    shareIn: (counts) => [between(counts, 'fps', 0, 30), between(counts, 'fps')],
  },
  return1: returns(1),
  return7: returns(7),
} satisfies Record<string, Measure>;

export type MeasureName = keyof typeof MEASURES;

export const MEASURE_NAMES = Object.keys(MEASURES) as MeasureName[];

function countsIn(slices: Slice[]): Counts {
  const counts = {};
  for (const { tally } of slices) addCounts(counts, tally.counts);
  return counts;
}

export function shareOf(name: MeasureName, slices: Slice[], now: Date): Share {
  const { daysAfter, shareIn }: Measure = MEASURES[name];
  const openFrom = daysAfter && utcDay(new Date(now.getTime() - daysAfter * DAY));
  return shareIn(countsIn(openFrom ? slices.filter(({ day }) => day < openFrom) : slices));
}

export function figuresOf(slices: Slice[], now: Date) {
  const { plays = 0, seconds = 0 } = countsIn(slices);
  const shares = MEASURE_NAMES.map((name) => [name, shareOf(name, slices, now)]);
  return {
    plays,
    averageSeconds: plays && Math.round(seconds / plays),
    ...(Object.fromEntries(shares) as Record<MeasureName, Share>),
  };
}

/** Each band that has plays, by a label such as "10-30" or "1800+". */
export function distributionOf(
  distribution: Distribution,
  slices: Slice[],
): Record<string, number> {
  const counts = countsIn(slices);
  return Object.fromEntries(
    bandLabels(distribution).flatMap((label, band) => {
      const plays = counts[`${distribution} ${band}`];
      return plays ? [[label, plays]] : [];
    }),
  );
}

export function bandLabels(distribution: Distribution): string[] {
  const ends = BANDS[distribution];
  return [0, ...ends].map((start, band) =>
    band < ends.length ? `${start}-${ends[band]}` : `${start}+`,
  );
}
