import Bowser from 'bowser';
import { z } from 'zod/v3';
import type { ObservedPlay } from '../../../browser/observed-play.js';
import { toStorable } from '../../../platform/text.js';
import type { Player } from '../access/play.js';

export const DEVICES = ['phone', 'tablet', 'desktop'] as const;
export const ERROR_KINDS = [
  'uncaught_error',
  'missing_file',
  'blocked_request',
  'sdk_call_failed',
] as const;
export const MAX_ERRORS_PER_PLAY = 10;
export const MAX_STEPS_PER_PLAY = 50;

const BROWSERS = [
  'Chrome',
  'Safari',
  'Firefox',
  'Microsoft Edge',
  'Samsung Internet for Android',
  'Opera',
];
const MAX_USER_AGENT_LENGTH = 512;
/** Engines have files such as `atlas@2x.json`, and files that are named by an id. */
const MAIL_ADDRESS = /[\w.+-]+@(?![\d.]+x\.)[\w-]+\.[\w.-]*[a-z]{2}(?<!\.png|\.jpg|\.webp)\b/;
const ID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b(?!\.\w)/;
const IP_ADDRESS = /\b(?:\d{1,3}\.){3}\d{1,3}\b/;
/** What a Game may put in a message or a step's name, and must not be stored. */
const PERSONAL = new RegExp(
  [MAIL_ADDRESS, ID, IP_ADDRESS].map(({ source }) => source).join('|'),
  'gi',
);
const HIDDEN = '[hidden]';

const position = z
  .number()
  .int()
  .min(1)
  .max(2 ** 31)
  .optional();
/** Zod would check each item of a list that is too long. */
const list = <Item extends z.ZodTypeAny>(item: Item, max: number) =>
  z.custom<unknown[]>((given) => Array.isArray(given) && given.length <= max).pipe(z.array(item));

const observedPlay = z.object({
  sequence: z.number().int().min(1).max(1e9),
  loadMs: z.number().min(0).optional(),
  hadInput: z.boolean(),
  fps: z.number().min(0).max(1000).optional(),
  errors: list(
    z.object({
      kind: z.enum(ERROR_KINDS),
      message: z.string().max(200),
      file: z.string().max(200).optional(),
      line: position,
      column: position,
    }),
    MAX_ERRORS_PER_PLAY,
  ),
  steps: list(
    z.tuple([z.string().min(1).max(40), z.number().safe().nullable()]),
    MAX_STEPS_PER_PLAY,
  ),
});

/** One word from a short list, so that it says nothing of one player. */
export function browserOf(userAgent: string | undefined): string {
  const name =
    userAgent && Bowser.getParser(userAgent.slice(0, MAX_USER_AGENT_LENGTH), true).getBrowserName();
  const known = BROWSERS.find((one) => one === name);
  return known?.replace(/^Microsoft | Internet.*/, '') ?? 'other';
}

/** Undefined if it is not valid. What could identify the player is taken out of its texts. */
export function readObserved(
  given: unknown,
  { id, displayName, isGuest }: Player,
): ObservedPlay | undefined {
  const { data } = observedPlay.safeParse(given);
  if (!data) return undefined;
  const escaped = displayName.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const name = new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, 'gu');
  const hide = (text: string) => {
    const bare = toStorable(text).replaceAll(id, HIDDEN).replace(PERSONAL, HIDDEN);
    return isGuest || displayName.length < 2 ? bare : bare.replace(name, HIDDEN);
  };
  return {
    ...data,
    errors: data.errors.map(({ message, file, ...rest }) => ({
      ...rest,
      message: hide(message),
      file: file && toStorable(file),
    })),
    steps: data.steps.map(([step, value]) => [hide(step), value]),
  };
}
