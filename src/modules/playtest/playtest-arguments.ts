import { z } from 'zod/v3';
import { anyText } from '../../mcp/argument-schemas.js';
import { htmlArgument } from '../game-sdk/html-argument.js';
import { gameReference } from '../games/game-arguments.js';
import { whichVersion } from '../versions/version-arguments.js';
import { keyNamed } from './keys.js';

/** What each action cannot do without. */
const NEEDS = {
  key: ['key'],
  keyDown: ['key'],
  keyUp: ['key'],
  type: ['text'],
  tap: [],
  move: ['x', 'y'],
  drag: ['toX', 'toY'],
  wait: ['ms'],
  waitFor: ['code'],
  eval: ['code'],
  expect: ['code'],
  screenshot: [],
  reload: [],
  disconnect: [],
  reconnect: [],
} as const;

export type Action = keyof typeof NEEDS;

const side = z.number().int().min(240).max(1600);
const pixels = z.number().min(0).max(1600).optional();
/** Some clients send "" for each field that they did not set. */
const text = (max: number) =>
  anyText({ max })
    .transform((given) => given || undefined)
    .optional();

const date = text(40).transform((given, context) => {
  if (given === undefined) return undefined;
  const [, day, time = '12:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:[\d:.]+) ?(Z|[+-]\d\d:?\d\d)?)?$/.exec(given.trim()) ?? [];
  const parsed = Date.parse(`${day}T${time}${zone}`);
  // JavaScript would take 30 February as a day in March.
  if (!Number.isNaN(parsed) && new Date(`${day}T00:00Z`).toISOString().startsWith(`${day}T`))
    return parsed;
  context.addIssue({ code: 'custom', message: 'Write it as 2030-01-31 or 2030-01-31T23:59Z' });
  return z.NEVER;
});

const step = z
  .object({
    action: z.enum(Object.keys(NEEDS) as [Action]),
    key: text(20).refine(
      (name) => name === undefined || keyNamed(name) !== undefined,
      'Is no key; use a letter, a digit, Space, Enter, Escape, Tab, Shift or ArrowLeft and the like',
    ),
    text: text(200),
    code: text(20_000),
    x: pixels,
    y: pixels,
    toX: pixels,
    toY: pixels,
    ms: z.number().int().min(0).optional(),
    date,
  })
  .strict()
  .superRefine((given, context) => {
    const missing = NEEDS[given.action].filter((field) => given[field] === undefined);
    if (missing.length > 0)
      context.addIssue({ code: 'custom', message: `Needs ${missing.join(' and ')}` });
  });

/** A link turns every value into a string. */
const param = z.preprocess(
  (given) => (['number', 'boolean'].includes(typeof given) ? String(given) : given),
  anyText({ max: 1500 }),
);

const player = z.object({
  script: z.array(step).max(200).optional(),
  viewport: z
    .object({ width: side, height: side, touch: z.boolean().optional() })
    .strict()
    .optional(),
  saves: z.record(z.unknown()).optional(),
  guest: z.boolean().optional(),
  entitlements: z
    .array(anyText({ min: 1, max: 64 }))
    .max(100)
    .optional(),
});

export const playtestArguments = gameReference.extend({
  version: whichVersion,
  html: htmlArgument
    .optional()
    .describe(
      "Runs instead of a stored version. With a Game too, it gets that Game's files, boards and SKUs.",
    ),
  script: player.shape.script.describe(
    'Steps, played in order. key, keyDown, keyUp: key, such as "Space" or "ArrowLeft". type: text. tap: x and y, or an element\'s text. move: x, y. drag: x, y, toX, toY. ms is how long to wait, hold or drag. eval: code, run in the Game\'s global scope; its value goes in values. expect: code must be truthy; waitFor: within ms (5000). reload: keeps saves, and takes a new date.',
  ),
  viewport: player.shape.viewport.describe(
    '800x600 by default. touch: true uses a finger, not a mouse.',
  ),
  saves: player.shape.saves.describe('localStorage at the start.'),
  guest: player.shape.guest,
  entitlements: player.shape.entitlements.describe('SKUs that the player holds.'),
  players: z
    .array(player.strict())
    .min(1)
    .max(4)
    .optional()
    .describe('Instead of script: players who share one room.'),
  clock: z
    .enum(['real', 'fast'])
    .optional()
    .describe('fast runs minutes of play in seconds, the same each time for one seed.'),
  date: date.describe('ISO 8601.'),
  params: z.record(param).optional().describe('For getParams.'),
  seed: z.number().int().optional().describe('For Math.random.'),
  structured: z.boolean().optional().describe('false if your client shows no images.'),
});

export type PlaytestArguments = z.output<typeof playtestArguments>;
export type Step = z.output<typeof step>;
