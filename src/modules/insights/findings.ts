import { counted, quote } from '../../platform/text.js';
import type { Change, Comparison } from './compare-releases.js';
import type { ListedError } from './list-errors.js';
import { MEASURE_NAMES, MEASURES, shareOf } from './measures.js';
import type { MeasureName, Share } from './measures.js';
import { differenceOf, isSurelyAbove } from './significance.js';
import { playsIn, where } from './slices.js';
import type { Slice } from './slices.js';

const MAX_FINDINGS = 5;
const FEW_PLAYS = 100;
/** A share of plays above which a bad sign is worth acting on. */
const TOO_MANY = 0.25;

const ADVICE: Partial<Record<MeasureName, string>> = {
  neverLoaded: 'Make it smaller, or show something sooner.',
  slowLoad: 'Load less before the first picture.',
  noInput: 'Check that the first screen shows what to do, and that it answers a tap.',
  lowFps: 'Draw less on each frame.',
};

const KINDS = {
  uncaught_error: 'An uncaught error',
  missing_file: 'A missing file',
  blocked_request: 'A blocked request',
  sdk_call_failed: 'A failed SDK call',
  rules_error: 'An error in the rules',
};

export interface Evidence {
  slices: Slice[];
  now: Date;
  errors: ListedError[];
  /** Of the live release alone, as versions may have different steps. */
  funnel: { name: string; plays: number }[];
  unreached?: { name: string; before: Share };
  release: Comparison;
}

const percent = ([count, size]: Share) => `${Math.round((100 * count) / size)}%`;
const inFull = (share: Share, words: string) =>
  `${percent(share)} ${words} (${share[0]} of ${share[1]})`;

function errorFinding({
  kind,
  file,
  line,
  status,
  devices,
  playsWithout = 0,
}: ListedError): string {
  const place = line ? ` at line ${line}${file ? ` of ${quote(file)}` : ''}` : '';
  const what = KINDS[kind] + place;
  const hits = Object.entries(devices)
    .map(([device, [count, size]]) => `${count} of ${counted(size, `${device} play`)}`)
    .join(' and ');
  const others = counted(playsWithout, 'such play');
  return {
    new: `${what} is new in the live release. It hit ${hits}, and none of ${others} before. Fix it, or roll back.`,
    maybe_new: `${what} hit ${hits} of the live release. The release before did not have it in ${others}, which is too few to be sure that it is new.`,
    ongoing: `${what} hit ${hits} of the live release.`,
    fixed: `${what} is fixed. It hit ${hits} of an earlier version, and none of ${others} of the live one.`,
    maybe_fixed: `${what} hit ${hits} of an earlier version, and none of ${others} of the live one. It is too early to call it fixed.`,
  }[status];
}

function changes(
  { release: { measures, steps = [] } }: Evidence,
  wanted: Change['change'],
): string[] {
  const all = [
    ...(measures
      ? MEASURE_NAMES.map((name) => ({ ...measures[name], words: MEASURES[name].words }))
      : []),
    ...steps
      .slice(0, 1)
      .map((step) => ({ ...step, words: `of plays reached ${quote(step.name)}` })),
  ];
  return all
    .filter(({ change }) => change === wanted)
    .map(
      ({ before, now, words }) =>
        `The live release is ${wanted}: ${inFull(now, words)}, against ${percent(before)} of ${before[1]} before.`,
    );
}

function unreachedFinding({ unreached, release }: Evidence): string[] {
  if (!unreached) return [];
  const { name, before } = unreached;
  return [
    `None of the live release's ${counted(release.plays, 'play')} reached ${quote(name)}, against ${percent(before)} of ${before[1]} before. Unless you renamed or removed that step, check that it can still be reached.`,
  ];
}

function badSigns({ slices, now }: Evidence): string[] {
  return Object.entries(ADVICE).flatMap(([key, advice]) => {
    const name = key as MeasureName;
    const [all, phone, desktop] = [
      slices,
      where(slices, 'device', 'phone'),
      where(slices, 'device', 'desktop'),
    ].map((some) => shareOf(name, some, now)) as [Share, Share, Share];
    const { words } = MEASURES[name];
    if (differenceOf([[desktop, phone]]) > 0 && isSurelyAbove(phone, TOO_MANY))
      return `On phones, ${inFull(phone, words)}, against ${percent(desktop)} of ${desktop[1]} on desktops. ${advice}`;
    return isSurelyAbove(all, TOO_MANY) ? `${inFull(all, words)}. ${advice}` : [];
  });
}

/** The step that loses the most plays, if it surely loses many of those that come to it. */
function biggestDrop({ funnel }: Evidence): string[] {
  const drops = funnel.slice(1).map((to, index) => {
    const from = funnel[index] ?? to;
    return { from, to, lost: [from.plays - to.plays, from.plays] as Share };
  });
  return drops
    .filter(({ lost }) => isSurelyAbove(lost, TOO_MANY))
    .sort((a, b) => b.lost[0] - a.lost[0])
    .slice(0, 1)
    .map(
      ({ from, to }) =>
        `The live release loses most plays between ${quote(from.name)} and ${quote(to.name)}: ${from.plays} reached the first, and ${to.plays} the second.`,
    );
}

/** The few things most worth acting on, the most urgent first. */
export function findingsOf(evidence: Evidence): string[] {
  const errors = (...statuses: ListedError['status'][]) =>
    statuses
      .flatMap((wanted) => evidence.errors.filter(({ status }) => status === wanted))
      .slice(0, 2)
      .map(errorFinding);
  const findings = [
    ...errors('new', 'maybe_new', 'ongoing'),
    ...unreachedFinding(evidence),
    ...changes(evidence, 'worse').slice(0, 2),
    ...errors('fixed', 'maybe_fixed').slice(0, 1),
    ...badSigns(evidence),
    ...biggestDrop(evidence),
    ...changes(evidence, 'better'),
  ].slice(0, MAX_FINDINGS);
  const plays = playsIn(evidence.slices);
  if (findings.length > 0) return findings;
  if (plays === 0) return ['Nobody played in these days. Previews and playtests do not count.'];
  return [
    `Nothing stands out in ${counted(plays, 'play')}${plays < FEW_PLAYS ? ', which is too few to show much' : ''}.`,
  ];
}
