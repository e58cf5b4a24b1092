import { Settings } from '../../../platform/config/settings.js';
import { formatBytes } from '../../../platform/text.js';
import type { FinishedPlaytest, PlayerReport, Problem } from '../playtest-report.js';
import { plansOf } from '../playtest-task.js';
import type { PlaytestTask } from '../playtest-task.js';
import { blankness } from './blankness.js';
import type { Run } from './driver-process.js';
import { isFault } from './driver/call-log.js';
import { noObservations } from './driver/messages.js';
import type { Ending, Observations, Picture, RefusedFile } from './driver/messages.js';
import { MAX_FILE_BYTES } from './game-server.js';
import { warningsOf } from './warnings.js';

function problemOf(ending: Ending, settings: Settings): Problem[] {
  switch (ending.cause) {
    case 'frozen':
      return [
        {
          code: 'frozen',
          message: 'The Game stopped answering. Look for a loop that never ends.',
          file: ending.file,
          line: ending.line,
          step: ending.step,
        },
      ];
    case 'memory_limit':
      return [
        {
          code: 'memory_limit',
          message: `The Game ran out of memory, of which a playtest has ${settings.LIMIT_PLAYTEST_MEMORY_MIB} MiB. Look for something that only grows.`,
        },
      ];
    case 'time_limit':
      return [
        {
          code: 'time_limit',
          message: `The playtest passed ${settings.LIMIT_PLAYTEST_SECONDS} seconds. The Game is very slow, or its script too long.`,
        },
      ];
    default:
      return [];
  }
}

function problemOfFile({ path, status, ...spot }: RefusedFile): Problem {
  if (status === 404) {
    const message = `The Game asked for ${path}, which is not among its files. Add it, or correct the path.`;
    return { code: 'missing_file', message, ...spot };
  }
  const message =
    status === 413
      ? `${path} is over the ${formatBytes(MAX_FILE_BYTES)} that a playtest can load. Players do get it, so try the Game at its testUrl.`
      : `${path} is not compressed in the way that its name says. Export the Game again.`;
  return { code: 'blocked_request', message, ...spot };
}

function problemsIn(seen: Observations): Problem[] {
  const { refusedFiles, ruleFaults, errors, blockedRequests, sdkCalls } = seen;
  const failed = sdkCalls
    .filter(isFault)
    .map(({ method, args, error }) => `${method}(${args}) failed with ${error}`);
  return [
    // These come before the errors, which they often cause.
    ...refusedFiles.map(problemOfFile),
    ...ruleFaults.map((fault): Problem => ({ code: 'rules_error', ...fault })),
    ...errors.map(({ count, ...error }): Problem => ({ code: 'uncaught_error', ...error })),
    ...blockedRequests.map(({ url, count, ...spot }): Problem => ({
      code: 'blocked_request',
      message: `${url} could not be loaded. Embed it, add it to the Game's files, or use an allowed CDN.`,
      ...spot,
    })),
    ...[...new Set(failed)].map((message): Problem => ({ code: 'sdk_call_failed', message })),
  ];
}

async function reportOf(
  seen: Observations,
  pictures: Picture[],
  ending: Ending,
  task: PlaytestTask,
  settings: Settings,
): Promise<PlayerReport> {
  const [first, last] = [pictures[0], ending.cause === 'finished' ? pictures.at(-1) : undefined];
  const blank = last && (await blankness(last));
  const warnings = warningsOf(seen, task);
  const dropped = Object.entries(seen.dropped).filter(([, count]) => count > 0);
  return {
    problems: [
      ...problemOf(ending, settings),
      ...problemsIn(seen),
      ...(seen.failure ? [seen.failure] : []),
      ...(blank ? [{ code: 'blank', message: blank } as const] : []),
    ],
    warnings: warnings.length > 0 ? warnings : undefined,
    values: seen.values,
    saves: seen.saves,
    achievements: seen.achievements,
    errors: seen.errors,
    console: seen.console,
    blockedRequests: seen.blockedRequests,
    sdkCalls: seen.sdkCalls,
    dropped: dropped.length > 0 ? Object.fromEntries(dropped) : undefined,
    readyMs: seen.readyMs,
    bytesToFirstPicture: seen.bytesToFirstPicture,
    screen: {
      isBlank: !!blank,
      isFrozen: ending.cause === 'frozen',
      isStill: !!first && !!last && Buffer.compare(first.jpeg, last.jpeg) === 0,
    },
    screenshots: pictures.flatMap(({ label }) => label ?? []),
  };
}

/** Turns a run's observations and screenshots into a report for each player. */
export async function diagnose(
  { players, pictures, ending }: Run,
  task: PlaytestTask,
  settings: Settings,
): Promise<FinishedPlaytest> {
  const reports = await Promise.all(
    plansOf(task).map((_plan, index) => {
      const own = pictures.filter(({ player }) => player === index);
      const isOthers = ending.cause === 'frozen' && ending.player !== index;
      const seen = players[index] ?? noObservations();
      return reportOf(seen, own, isOthers ? { cause: 'finished' } : ending, task, settings);
    }),
  );
  const [first, ...others] = reports as [PlayerReport, ...PlayerReport[]];
  return {
    report: { ok: reports.every(({ problems }) => problems.length === 0), ...first },
    others,
    images: pictures
      .filter(({ label }) => label !== null)
      .sort((a, b) => a.player - b.player)
      .map(({ jpeg }) => Buffer.from(jpeg).toString('base64')),
  };
}
