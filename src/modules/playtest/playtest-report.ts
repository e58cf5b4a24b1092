import { z } from 'zod/v3';
import { validationReport } from '../game-sdk/validation/report.js';

const spot = {
  file: z.string().optional(),
  line: z.number().optional(),
  step: z.number().optional(),
};
const count = z.number();

const problem = z.object({
  code: z.enum([
    'expect_failed',
    'step_failed',
    'uncaught_error',
    'blocked_request',
    'missing_file',
    'sdk_call_failed',
    'rules_error',
    'blank',
    'frozen',
    'memory_limit',
    'time_limit',
  ]),
  message: z.string(),
  ...spot,
});

const warning = problem.extend({
  code: z.enum(['console_error', 'tested_alone', 'feature_refused', 'cut_off', 'long_frames']),
});

const playerReport = z.object({
  problems: z.array(problem),
  warnings: z.array(warning).optional().describe('Worth a look. They do not change ok.'),
  values: z.array(z.unknown()).optional().describe('One for each eval that ran.'),
  saves: z.record(z.string()).optional().describe('localStorage at the end.'),
  achievements: z.array(z.string()).optional().describe('The keys that were unlocked.'),
  errors: z.array(z.object({ message: z.string(), ...spot, count })),
  console: z.array(z.object({ level: z.string(), text: z.string(), ...spot, count })),
  blockedRequests: z.array(z.object({ url: z.string(), ...spot, count })),
  sdkCalls: z.array(
    z.object({
      method: z.string(),
      args: z.string(),
      result: z.string().optional(),
      error: z.string().optional(),
      count,
    }),
  ),
  dropped: z.record(count).optional().describe('How many entries of each list were left out.'),
  readyMs: z.number().nullable().describe('Until MiraDock.ready() or the load event.'),
  bytesToFirstPicture: z.number().optional(),
  screen: z.object({
    isBlank: z.boolean(),
    isFrozen: z.boolean().describe('The Game stopped answering.'),
    isStill: z.boolean().describe('The last picture equals the first.'),
  }),
  screenshots: z.array(z.string()).describe('When each of the images was taken.'),
  screenshotUrls: z.array(z.string()).optional().describe('Short-lived links to the images.'),
});

/** With `players` in the arguments, each has a report of their own, and the top has none. */
export const playtestResult = z
  .object({ ok: z.boolean().describe('True when there are no problems.') })
  .merge(playerReport.partial())
  .extend({
    players: z.array(playerReport).optional(),
    seed: z.number().optional().describe('The one that was chosen, if the call gave none.'),
    unsupported: validationReport.shape.warnings
      .describe('What the code uses that cannot work here.')
      .optional(),
    versionId: z.string().optional(),
    hint: z.string().optional(),
  });

export type Problem = z.output<typeof problem>;
export type Warning = z.output<typeof warning>;
export type PlayerReport = z.output<typeof playerReport>;
export type PlaytestResult = z.output<typeof playtestResult>;

export interface FinishedPlaytest {
  /** The first player's. */
  report: PlayerReport & { ok: boolean };
  /** Missing from a worker of release 0.1. */
  others?: PlayerReport[];
  /** JPEG in base64, player by player. */
  images: string[];
}

export type PlaytestOutcome = FinishedPlaytest | { failure: string };
