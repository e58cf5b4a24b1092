import { randomInt } from 'node:crypto';
import type { PlaytestSetup } from '../../browser/playtest-protocol.js';
import type { SaveEntries } from '../../browser/saves/save-area.js';
import { MINUTE, SECOND } from '../../platform/clock.js';
import type { Settings } from '../../platform/config/settings.js';
import type { FileEntry, GameBuild } from '../game-sdk/files/game-build.js';
import type { RulesBlock } from '../rules/rules-block.js';
import type { Action, PlaytestArguments, Step } from './playtest-arguments.js';
import { PlaytestErrors } from './playtest.errors.js';
import { toScript } from './step-code.js';

/** For all players together, and besides each one's last. */
const MAX_SCREENSHOTS = 4;
const MAX_CODE_LENGTH = 100_000;
const MAX_FAST_MS = 30 * MINUTE;
/** The fast clock's date, unless one is given. With today's, a run could not be repeated tomorrow. */
const FIXED_DATE = Date.UTC(2026, 0, 1, 12);
/** A press is long enough for a Game that reads its input once a frame. */
const DEFAULT_MS: Partial<Record<Action, number>> = { key: 60, tap: 60, drag: 300, wait: 0 };

export interface PlayerPlan {
  viewport: NonNullable<PlaytestArguments['viewport']>;
  script: Step[];
  /** Pairs, and not an object: the worker's database role would take a key named "hash" for a file's. */
  saves?: SaveEntries;
  isGuest?: boolean;
  entitlements?: string[];
}

/** The first player's plan is at the top, where a process of release 0.1 writes and reads it. */
export interface PlaytestTask extends PlayerPlan {
  others?: PlayerPlan[];
  isFast?: boolean;
  date?: number;
  seed?: number;
  setup: PlaytestSetup;
  pagePath?: string;
  files?: FileEntry[];
  rules?: RulesBlock | null;
}

/** The time that a step is sure to take. That of `waitFor` is not known beforehand. */
export function durationOf({ action, ms }: Step): number {
  const usual = DEFAULT_MS[action];
  return usual === undefined ? 0 : (ms ?? usual);
}

export const plansOf = (task: PlayerPlan & { others?: PlayerPlan[] }): PlayerPlan[] => [
  task,
  ...(task.others ?? []),
];

export const longestScriptMs = (plans: PlayerPlan[]) =>
  Math.max(...plans.map(({ script }) => script.reduce((sum, step) => sum + durationOf(step), 0)));

/** Checks the arguments against each other and the limits, and gives the worker's task. */
export function toTask(
  args: PlaytestArguments,
  { pagePath, files }: Pick<GameBuild, 'pagePath' | 'files'>,
  setup: PlaytestSetup,
  { LIMIT_PLAYTEST_SECONDS }: Pick<Settings, 'LIMIT_PLAYTEST_SECONDS'>,
): PlaytestTask {
  if (args.players && args.script?.length) throw PlaytestErrors.scriptBesidePlayers();
  const isFast = args.clock === 'fast';
  const plans = (args.players ?? [args]).map((player): PlayerPlan => ({
    viewport: player.viewport ?? args.viewport ?? { width: 800, height: 600 },
    script: player.script ?? [],
    saves: entriesOf(player.saves ?? args.saves ?? {}, setup),
    isGuest: player.guest ?? args.guest,
    entitlements: knownSkus(player.entitlements ?? args.entitlements ?? [], setup),
  }));
  assertScriptsFit(
    plans,
    isFast ? MAX_FAST_MS : Math.floor((2 * LIMIT_PLAYTEST_SECONDS) / 3) * SECOND,
    isFast,
  );

  const [first, ...others] = plans.map((plan, index) => {
    const path = args.players ? `players.${index}.script` : 'script';
    return { ...plan, script: plan.script.map((step, at) => ready(step, plan, `${path}.${at}`)) };
  }) as [PlayerPlan, ...PlayerPlan[]];
  return {
    ...first,
    others,
    isFast,
    date: args.date ?? (isFast ? FIXED_DATE : undefined),
    seed: args.seed ?? (isFast ? randomInt(1_000_000) : undefined),
    // HTML with no Game says nothing of how many it needs, so its room is ready when all are in.
    setup: setup.boards ? setup : { ...setup, minPlayers: plans.length },
    pagePath,
    files: files.map(({ path, hash, size }) => ({ path, hash, size })),
  };
}

function assertScriptsFit(plans: PlayerPlan[], maxMs: number, isFast: boolean): void {
  const steps = plans.flatMap(({ script }) => script);
  if (longestScriptMs(plans) > maxMs)
    throw PlaytestErrors.scriptTooLong({ seconds: maxMs / SECOND, isFast });
  if (steps.filter(({ action }) => action === 'screenshot').length > MAX_SCREENSHOTS)
    throw PlaytestErrors.tooManyScreenshots({ limit: MAX_SCREENSHOTS });
  if (steps.reduce((sum, { code = '' }) => sum + code.length, 0) > MAX_CODE_LENGTH)
    throw PlaytestErrors.tooMuchCode({ limit: MAX_CODE_LENGTH });
}

function ready(step: Step, { viewport: { width, height } }: PlayerPlan, path: string): Step {
  const { action, code, x = 0, y = 0, toX = 0, toY = 0 } = step;
  if (Math.max(x, toX) >= width || Math.max(y, toY) >= height)
    throw PlaytestErrors.outsideViewport({ path, width, height });
  if (code === undefined) return step;
  try {
    return { ...step, code: toScript(code, action !== 'eval') };
  } catch (error) {
    const { description = 'It nests too deeply', loc } = error as {
      description?: string;
      loc?: { start: { line: number } };
    };
    const line = Math.min(loc?.start.line ?? 1, code.split('\n').length);
    throw PlaytestErrors.codeInvalid({ path, line, description: description.slice(0, 200) });
  }
}

/** A value that is not text is stored as JSON, as `MiraDock.storage` would store it. */
function entriesOf(saves: Record<string, unknown>, { saveLimitBytes }: PlaytestSetup): SaveEntries {
  const entries: SaveEntries = Object.entries(saves).map(([key, value]) => [
    key,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  if (Buffer.byteLength(entries.flat().join('')) > saveLimitBytes)
    throw PlaytestErrors.savesTooLarge({ limit: saveLimitBytes });
  return entries;
}

function knownSkus(skus: string[], { boards, offers }: PlaytestSetup): string[] {
  const known = offers.map(({ sku }) => sku);
  const unknown = boards && skus.find((sku) => !known.includes(sku));
  if (unknown) throw PlaytestErrors.unknownSku({ sku: unknown, known });
  return skus;
}
