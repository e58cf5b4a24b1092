import { createHash } from 'node:crypto';
import type { ObservedPlay, PlayError } from '../../browser/observed-play.js';
import { SECOND } from '../../platform/clock.js';
import { MAX_ERRORS_PER_PLAY, MAX_STEPS_PER_PLAY } from '../plays/activity/observed-play.js';
import type { UncountedPlay } from '../plays/activity/uncounted-plays.service.js';
import { addCounts, BANDS } from './tally.js';
import type { Counts, Distribution, ErrorGroup, StepCount, Tally } from './tally.js';

/** On a line of minified code, errors this many columns apart are different ones. */
const COLUMNS_PER_GROUP = 500;

/** What has been counted of one play. Its texts are digests, since it is kept for a week. */
export interface Counted extends Pick<ObservedPlay, 'loadMs' | 'hadInput' | 'fps'> {
  seconds: number;
  errors: string[];
  steps: [digest: string, value: number | null][];
}

const digest = (...parts: unknown[]) =>
  createHash('sha256').update(JSON.stringify(parts)).digest('base64url').slice(0, 10);

const signatureOf = ({ kind, message }: PlayError) => digest(kind, message.replace(/\d+/g, ''));

/** An exception is known by its place, since its words differ. The others are known by their words. */
function keyOf(error: PlayError): string {
  const { kind, file, line, column = 0 } = error;
  if (kind === 'rules_error' && line) return digest(kind, line);
  return kind === 'uncaught_error' && line
    ? digest(file, line, Math.floor(column / COLUMNS_PER_GROUP))
    : signatureOf(error);
}

function bandOf(distribution: Distribution, value: number | undefined): Counts {
  if (value === undefined) return {};
  return { [`${distribution} ${BANDS[distribution].filter((end) => end <= value).length}`]: 1 };
}

const countsOf = ({ seconds, loadMs, hadInput, fps, errors }: Counted): Counts => ({
  plays: 1,
  seconds,
  hadInput: Number(hadInput),
  hadError: Number(errors.length > 0),
  ...bandOf('playSeconds', seconds),
  ...bandOf('loadSeconds', loadMs === undefined ? undefined : loadMs / SECOND),
  ...bandOf('fps', fps),
});

function newErrors(
  { observed, serverErrors, browser, startedAt }: UncountedPlay<Counted>,
  keys: string[],
): ErrorGroup[] {
  const at = startedAt.toISOString();
  return [...(serverErrors ?? []), ...(observed?.errors ?? [])].flatMap((error) => {
    const key = keyOf(error);
    if (keys.includes(key) || keys.length >= MAX_ERRORS_PER_PLAY) return [];
    keys.push(key);
    const signatures = [signatureOf(error)];
    return {
      ...error,
      key,
      signatures,
      plays: 1,
      browsers: { [browser]: 1 },
      firstSeen: at,
      lastSeen: at,
    };
  });
}

function stepChanges(
  steps: ObservedPlay['steps'],
  values: Map<string, number | null>,
): StepCount[] {
  return steps.flatMap(([name, given]) => {
    const key = digest(name);
    const before = values.get(key);
    const isNew = before === undefined;
    if (isNew && values.size >= MAX_STEPS_PER_PLAY) return [];
    const value = given === null ? (before ?? null) : Math.max(given, before ?? given);
    if (value === before) return [];
    const positions = isNew ? values.size : 0;
    values.set(key, value);
    const valueCount = Number(value !== null) - Number(typeof before === 'number');
    return {
      name,
      plays: Number(isNew),
      positions,
      valueSum: (value ?? 0) - (before ?? 0),
      valueCount,
    };
  });
}

/**
 * What a play adds to its day since it was last counted. A page can claim anything, but whatever it
 * sends, its play counts once in each figure.
 */
export function countPlay(play: UncountedPlay<Counted>): { change: Tally; counted: Counted } {
  const { counted: before, observed, seconds } = play;
  const [errorKeys, values] = [[...(before?.errors ?? [])], new Map(before?.steps)];
  const errors = newErrors(play, errorKeys);
  const steps = stepChanges(observed?.steps ?? [], values);
  const counted = {
    seconds,
    loadMs: observed?.loadMs ?? before?.loadMs,
    hadInput: !!observed?.hadInput || !!before?.hadInput,
    fps: observed?.fps ?? before?.fps,
    errors: errorKeys,
    steps: [...values],
  };
  const counts = countsOf(counted);
  if (before) addCounts(counts, countsOf(before), -1);
  return { change: { counts, errors, steps }, counted };
}
