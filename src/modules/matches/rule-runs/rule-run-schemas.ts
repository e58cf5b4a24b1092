import { z } from 'zod/v3';
import { htmlArgument } from '../../game-sdk/html-argument.js';
import { gameReference } from '../../games/game-arguments.js';
import { whichVersion } from '../../versions/version-arguments.js';

export const ruleRunArguments = gameReference.extend({
  version: whichVersion,
  html: htmlArgument.optional().describe('Unsaved HTML, in place of a version.'),
  bot: z
    .string()
    .min(1)
    .max(100_000)
    .optional()
    .describe(
      "A function, such as (view, { player, random }) => ['guess', 50]. It plays every seat.",
    ),
  players: z.number().int().min(1).max(8).optional(),
  options: z.record(z.unknown()).optional(),
  matches: z.number().int().min(1).max(10_000).default(100),
  seed: z
    .number()
    .int()
    .min(0)
    .max(1e9)
    .optional()
    .describe('With matches: 1, repeats a failure and shows its moves.'),
  replay: z
    .union([z.literal('latest'), z.string().uuid()])
    .optional()
    .describe("In place of bot: a finished match's id, or latest."),
});

export type RuleRunArguments = z.output<typeof ruleRunArguments>;

const failures = z.array(
  z.object({
    message: z.string(),
    line: z.number().optional(),
    count: z.number().optional(),
    seed: z.number().optional(),
  }),
);

/** docs/guides/rules.md describes the rest. */
export const ruleRunResult = z
  .object({
    ok: z.boolean().describe('Every match finished, or the replay gave the stored result.'),
    errors: failures,
    winRate: z.array(z.number()).optional().describe('For each seat.'),
  })
  .passthrough();
