import type { ValidationReport } from '../game-sdk/validation/report.js';
import type { PlaytestArguments } from './playtest-arguments.js';
import type { FinishedPlaytest, PlaytestResult } from './playtest-report.js';
import type { PlaytestTask } from './playtest-task.js';

/** Validation findings that a playtest repeats, because a Game that catches the error shows nothing. */
const CANNOT_WORK_HERE = [
  'top_access',
  'isolation_needed',
  'own_origin_needed',
  'permission_blocked',
  'storage_unavailable',
];

/** What the caller gets. `urls` are the links to the images, if they were stored. */
export function toResult(
  {
    args,
    task,
    validation,
  }: { args: PlaytestArguments; task: PlaytestTask; validation: ValidationReport },
  { report: { ok, ...first }, others = [] }: FinishedPlaytest,
  urls: string[],
): PlaytestResult {
  const unclaimed = [...urls];
  const players = [first, ...others].map((player) => {
    const screenshotUrls = unclaimed.splice(0, player.screenshots.length);
    return { ...player, ...(screenshotUrls.length > 0 && { screenshotUrls }) };
  });
  const unsupported = validation.warnings.filter(({ code }) => CANNOT_WORK_HERE.includes(code));
  return {
    ok,
    ...(args.players ? { players } : players[0]),
    ...(args.seed !== task.seed && { seed: task.seed }),
    ...(unsupported.length > 0 && { unsupported }),
  };
}
