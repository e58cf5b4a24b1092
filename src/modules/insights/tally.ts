import type { PlayError } from '../../browser/observed-play.js';

/** Where each band of a distribution ends. Stored tallies count by these, so they must not change. */
export const BANDS = {
  loadSeconds: [1, 2, 3, 5, 10, 20],
  playSeconds: [10, 30, 60, 180, 600, 1800],
  fps: [15, 30, 50],
};

export type Distribution = keyof typeof BANDS;

export type Counter =
  | 'plays'
  | 'seconds'
  | 'hadInput'
  | 'hadError'
  | `${Distribution} ${number}`
  /** Players who first played on the tally's day, and those of them who came back 1 and 7 days later. */
  | `cohort ${0 | 1 | 7}`
  | 'droppedErrors'
  | 'droppedSteps';

export type Counts = Partial<Record<Counter, number>>;

export interface ErrorGroup extends PlayError {
  key: string;
  /** Digests of its messages, which differ from browser to browser. They find it in another version. */
  signatures: string[];
  plays: number;
  browsers: Record<string, number>;
  /** When the first and the last of its plays began. */
  firstSeen: string;
  lastSeen: string;
}

export interface StepCount {
  name: string;
  plays: number;
  /** The sum of its places in each play's own order. */
  positions: number;
  valueSum: number;
  valueCount: number;
}

/** What is known of any number of plays. Two tallies add up to the tally of all their plays. */
export interface Tally {
  counts: Counts;
  errors: ErrorGroup[];
  steps: StepCount[];
}

const MAX_SIGNATURES = 4;

/** Sorts steps into the order in which plays usually reach them. */
export const byUsualPlace = (a: StepCount, b: StepCount) =>
  a.positions / a.plays - b.positions / b.plays;

export const emptyTally = (): Tally => ({ counts: {}, errors: [], steps: [] });

export function addCounts<Key extends string>(
  into: Partial<Record<Key, number>>,
  more: Partial<Record<Key, number>>,
  sign = 1,
): void {
  for (const [key, amount] of Object.entries(more) as [Key, number][])
    into[key] = (into[key] ?? 0) + sign * amount;
}

/** The message is that of the earliest play. */
function joinErrors<Group extends ErrorGroup>(known: Group | undefined, more: Group): Group {
  if (!known) return more;
  const browsers = { ...known.browsers };
  addCounts(browsers, more.browsers);
  return {
    ...(more.firstSeen < known.firstSeen ? more : known),
    signatures: [...new Set([...known.signatures, ...more.signatures])].slice(0, MAX_SIGNATURES),
    plays: known.plays + more.plays,
    browsers,
    lastSeen: more.lastSeen > known.lastSeen ? more.lastSeen : known.lastSeen,
  };
}

export function sumOf(tallies: Tally[]): Tally {
  const counts: Counts = {};
  const errors = new Map<string, ErrorGroup>();
  const steps = new Map<string, StepCount>();
  for (const tally of tallies) {
    addCounts(counts, tally.counts);
    for (const error of tally.errors)
      errors.set(error.key, joinErrors(errors.get(error.key), error));
    for (const { name, ...amounts } of tally.steps) {
      const step = steps.get(name) ?? { name, plays: 0, positions: 0, valueSum: 0, valueCount: 0 };
      addCounts<keyof typeof amounts>(step, amounts);
      steps.set(name, step);
    }
  }
  return { counts, errors: [...errors.values()], steps: [...steps.values()] };
}

/** Keeps those with the most plays. Among equals the newer wins, so that junk cannot hold a place for ever. */
function mostPlayed<Item extends { plays: number }>(items: Item[], limit: number) {
  const dropped = new Set(items.toSorted((a, b) => a.plays - b.plays).slice(0, -limit));
  const plays = [...dropped].reduce((sum, item) => sum + item.plays, 0);
  // A step with no plays is a later value for one that was dropped before.
  return [items.filter((item) => item.plays > 0 && !dropped.has(item)), plays] as const;
}

export function withinLimits(tally: Tally, maxErrors: number, maxSteps: number): Tally {
  const [errors, droppedErrors] = mostPlayed(tally.errors, maxErrors);
  const [steps, droppedSteps] = mostPlayed(tally.steps, maxSteps);
  const counts = { ...tally.counts };
  addCounts(counts, { droppedErrors, droppedSteps });
  return { counts, errors, steps };
}
