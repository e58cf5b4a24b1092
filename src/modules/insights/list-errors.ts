import type { Device } from '../../browser/observed-play.js';
import { isSettled } from './compare-releases.js';
import type { Releases } from './compare-releases.js';
import { figuresOf } from './measures.js';
import type { Share } from './measures.js';
import { isTellingAbsence } from './significance.js';
import { groupBy, playsIn, tallyOf, where } from './slices.js';
import type { Slice } from './slices.js';
import type { ErrorGroup } from './tally.js';

const MAX_LIVE = 6;
const MAX_GONE = 3;

export type ErrorStatus = 'new' | 'maybe_new' | 'ongoing' | 'fixed' | 'maybe_fixed';

export interface ListedError extends ErrorGroup {
  versionId: string;
  status: ErrorStatus;
  /** For each device that it was seen on, its share of the version's plays. */
  devices: Partial<Record<Device, Share>>;
  /** The plays on those devices that did not have it: of the release before, or for a gone one the live. */
  playsWithout?: number;
}

const isSame = (error: ErrorGroup) => (other: ErrorGroup) =>
  other.signatures.some((signature) => error.signatures.includes(signature));

function devicesOf({ key }: ErrorGroup, ofVersion: Slice[]): [Device, Share][] {
  return groupBy(ofVersion, ({ device }) => device).flatMap((slices): [Device, Share][] => {
    const hits = slices.reduce(
      (sum, { tally }) => sum + (tally.errors.find((one) => one.key === key)?.plays ?? 0),
      0,
    );
    return hits > 0 ? [[slices[0].device, [hits, playsIn(slices)]]] : [];
  });
}

/** The live version's errors that were seen since `since`, and then those that it does not have. */
export function listErrors(slices: Slice[], releases: Releases, since: string, now: Date) {
  const { liveId, beforeId } = releases;
  const [live, before] = [where(slices, 'versionId', liveId), where(slices, 'versionId', beforeId)];
  const [liveErrors, earlierErrors] = [tallyOf(live).errors, tallyOf(before).errors];
  const isOld = (error: ErrorGroup) => earlierErrors.some(isSame(error));
  const recent = groupBy(slices, ({ versionId }) => versionId)
    .flatMap((ofVersion) => tallyOf(ofVersion).errors.map((error) => ({ error, ofVersion })))
    .filter(({ error }) => error.lastSeen >= since)
    .sort((a, b) => b.error.plays - a.error.plays || a.error.key.localeCompare(b.error.key));

  function describe({ error, ofVersion }: (typeof recent)[number]): ListedError {
    const { versionId } = ofVersion[0];
    const devices = devicesOf(error, ofVersion);
    const listed = { ...error, versionId, devices: Object.fromEntries(devices) };
    const isLive = versionId === liveId;
    if (isLive && (!beforeId || isOld(error))) return { ...listed, status: 'ongoing' };

    const others = devices.map(([device, share]): [Share, number] => [
      share,
      playsIn(where(isLive ? before : live, 'device', device)),
    ]);
    const playsWithout = others.reduce((sum, [, plays]) => sum + plays, 0);
    const isTelling = isTellingAbsence(others);
    if (isLive) return { ...listed, playsWithout, status: isTelling ? 'new' : 'maybe_new' };
    // Plays that have only just begun have not come to the place of the error.
    const hadTime =
      isSettled(releases, now) ||
      2 * figuresOf(live, now).averageSeconds >= figuresOf(ofVersion, now).averageSeconds;
    return { ...listed, playsWithout, status: isTelling && hadTime ? 'fixed' : 'maybe_fixed' };
  }

  const current = recent.filter(({ ofVersion }) => ofVersion[0].versionId === liveId);
  const seen = new Set(liveErrors.flatMap(({ signatures }) => signatures));
  // One that several old versions had is listed once.
  const gone = recent.filter(({ error: { signatures } }) => {
    if (signatures.some((signature) => seen.has(signature))) return false;
    for (const signature of signatures) seen.add(signature);
    return true;
  });
  // An error that the release brought matters most, however few plays it has hit so far.
  const shown = current
    .toSorted((a, b) => Number(isOld(a.error)) - Number(isOld(b.error)))
    .slice(0, MAX_LIVE);
  const listed = [...current.filter((one) => shown.includes(one)), ...gone.slice(0, MAX_GONE)].map(
    describe,
  );
  return { listed, unlisted: current.length + gone.length - listed.length };
}
