import { HOUR } from '../../platform/clock.js';
import { DEVICES } from '../plays/activity/observed-play.js';
import { MEASURE_NAMES, MEASURES, shareOf } from './measures.js';
import type { MeasureName, Share } from './measures.js';
import { differenceOf, isTellingAbsence } from './significance.js';
import { playsIn, tallyOf, where } from './slices.js';
import type { Slice } from './slices.js';
import { byUsualPlace } from './tally.js';

/** Until then, so many of a release's plays are still going on that it would look short and unplayed. */
const SETTLING_MS = 2 * HOUR;
const MAX_STEPS = 5;

/** The live version, and the last one before it that anybody played. */
export interface Releases {
  liveId: string;
  releasedAt: Date;
  beforeId: string | null;
}

export interface Change {
  before: Share;
  now: Share;
  /** Left out if the numbers carry no difference. */
  change?: 'better' | 'worse';
}

export type Comparison = Pick<Slice, 'versionId'> & {
  releasedAt: string;
  plays: number;
  before?: { versionId: string; plays: number };
  measures?: Record<MeasureName, Change>;
  /** Only those that changed. */
  steps?: (Change & { name: string })[];
};

export const isSettled = ({ releasedAt }: Releases, now: Date) =>
  now.getTime() - releasedAt.getTime() >= SETTLING_MS;

function reachOf(name: string, slices: Slice[]): Share {
  const reached = slices.map(
    ({ tally }) => tally.steps.find((step) => step.name === name)?.plays ?? 0,
  );
  return [reached.reduce((sum, plays) => sum + plays, 0), playsIn(slices)];
}

const inUsualOrder = (slices: Slice[]) => tallyOf(slices).steps.sort(byUsualPlace);

/** The first step of the release before that no live play has reached, if luck cannot explain that. */
export function unreachedStep(slices: Slice[], releases: Releases, now: Date) {
  if (!isSettled(releases, now)) return undefined;
  const { liveId, beforeId } = releases;
  const [live, before] = [where(slices, 'versionId', liveId), where(slices, 'versionId', beforeId)];
  const isLost = ({ name }: { name: string }) =>
    reachOf(name, live)[0] === 0 &&
    isTellingAbsence(
      DEVICES.map((device) => [
        reachOf(name, where(before, 'device', device)),
        playsIn(where(live, 'device', device)),
      ]),
    );
  const name = inUsualOrder(before).find(isLost)?.name;
  return name === undefined ? undefined : { name, before: reachOf(name, before) };
}

export function compareReleases(slices: Slice[], releases: Releases, now: Date): Comparison {
  const { liveId, beforeId, releasedAt } = releases;
  const [live, before] = [where(slices, 'versionId', liveId), where(slices, 'versionId', beforeId)];
  const release = { versionId: liveId, releasedAt: releasedAt.toISOString(), plays: playsIn(live) };
  if (!beforeId) return release;

  const hasSettled = isSettled(releases, now);
  function compare(
    share: (some: Slice[]) => Share,
    isGood: boolean,
    mayFall = true,
    mayRise = true,
  ): Change {
    const difference = differenceOf(
      DEVICES.map((device) => [
        share(where(before, 'device', device)),
        share(where(live, 'device', device)),
      ]),
    );
    const isClaimed = difference !== 0 && (difference > 0 ? mayRise : mayFall);
    const change = difference > 0 === isGood ? 'better' : 'worse';
    return { before: share(before), now: share(live), ...(isClaimed && { change }) };
  }

  const measures = MEASURE_NAMES.map((name) => {
    const { isGood, needsWholePlays } = MEASURES[name];
    const mayClaim = hasSettled || !needsWholePlays;
    // Unfinished plays can only hide errors, so a rise in them is real at once.
    return [
      name,
      compare(
        (some) => shareOf(name, some, now),
        isGood,
        mayClaim,
        mayClaim || name === 'withError',
      ),
    ];
  });
  // A step that only one of them has may only have been renamed.
  const earlierNames = new Set(tallyOf(before).steps.map(({ name }) => name));
  const steps = inUsualOrder(live)
    .filter(({ name }) => hasSettled && earlierNames.has(name))
    .map(({ name }) => ({ name, ...compare((some) => reachOf(name, some), true) }))
    .filter(({ change }) => change)
    .slice(0, MAX_STEPS);
  return {
    ...release,
    before: { versionId: beforeId, plays: playsIn(before) },
    measures: Object.fromEntries(measures) as Record<MeasureName, Change>,
    ...(steps.length > 0 && { steps }),
  };
}
