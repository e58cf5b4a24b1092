import { z } from 'zod/v3';
import { formatBytes, isStorable, toStorable } from '../../../platform/text.js';
import type { Answers, Fault, Outcome, Request, RuleLimits } from '../rules-protocol.js';

const text = z.string().transform((given) => toStorable(given.slice(0, 300)));
const logs = z.array(text).max(20);
const json = z.string().refine(isStorable);
const line = z.number().int().min(1).max(1e9).optional().catch(undefined);
const identifier = json.refine((id) => id.length <= 100);

function valueOf(request: Request): z.ZodTypeAny {
  if (request.kind === 'choose')
    return z.object({ name: text, argument: json.optional() }).nullable();
  if (request.kind === 'load') return z.null();
  if (request.kind !== 'act') {
    return z.object({
      boards: z.array(identifier).max(20),
      daily: z.boolean(),
      turnSeconds: z.number().min(10).max(604_800).nullable(),
      hasLeave: z.boolean(),
    });
  }
  const count = request.terms.players;
  const player = z.number().int().min(1).max(count);
  const players = z.array(player).max(count);
  const key = z.string().refine((given) => /^[1-9]\d*$/.test(given) && Number(given) <= count);
  const scores = z
    .record(identifier, z.record(key, z.number().finite()))
    .refine((boards) => Object.keys(boards).length <= 20);
  const achievements = z
    .record(identifier, players)
    .refine((all) => Object.keys(all).length <= 100);
  return z.object({
    state: json,
    views: z.array(json).length(count),
    turn: players,
    result: z
      .object({ winners: players, scores, achievements: achievements.optional() })
      .nullable(),
  });
}

const schemas = new Map<string, z.ZodTypeAny>();

function schemaOf(request: Request): z.ZodTypeAny {
  const name = request.kind === 'act' ? String(request.terms.players) : request.kind;
  const schema =
    schemas.get(name) ??
    z.union([
      z.object({ logs, value: valueOf(request) }),
      z.object({ logs, refusal: text, line }),
      z.object({ logs, fault: z.object({ message: text, line }) }),
    ]);
  schemas.set(name, schema);
  return schema;
}

function excessIn({ state, views }: Answers['act'], { stateBytes }: RuleLimits) {
  const sizes = [
    ['The state takes', Buffer.byteLength(state), stateBytes],
    ['The views together take', Buffer.byteLength(views.join('')), 2 * stateBytes],
  ] as const;
  const [what, size = 0, limit = 0] = sizes.find(([, given, most]) => given > most) ?? [];
  return what && `${what} ${formatBytes(size)}, and the limit is ${formatBytes(limit)}. Keep less.`;
}

/** Says what QuickJS's own errors mean here. */
export function explained({ message, line: at }: Fault, limits: RuleLimits): Fault {
  const known: [RegExp, string][] = [
    [
      /^InternalError: interrupted/,
      `It took more than ${limits.milliseconds} ms. Look for a loop that never ends.`,
    ],
    [
      /^InternalError: (out of memory|string too long)/,
      `It needed more than ${limits.memoryMib} MiB of memory. Look for something that only grows.`,
    ],
    [/^\w+: stack overflow/, 'It nested too deeply. Look for a function that calls itself.'],
    [
      /^ReferenceError: could not load module/,
      'Rules cannot import. Put all their code in the block.',
    ],
    [/^ReferenceError: 'module' is not defined/, 'Write "export default", not "module.exports =".'],
    [
      /^ReferenceError: '[\w$]{1,100}' is not defined$/,
      `${message}. This code sees nothing of the page or the browser.`,
    ],
  ];
  const meaning = known.find(([pattern]) => pattern.test(message))?.[1];
  return { message: meaning ?? toStorable(message.slice(0, 300)), line: at };
}

/** The prelude's answer, which the rules may have forged. */
export function readAnswer(
  answer: string,
  request: Request,
  limits: RuleLimits,
): Outcome<Answers[Request['kind']]> {
  // Escapes can double the state and the views. Past that, it is not worth reading.
  if (answer.length > 8 * limits.stateBytes + 100_000)
    return {
      fault: {
        message: `The state or the views are far over ${formatBytes(limits.stateBytes)}. Keep less.`,
      },
    };
  const outcome = schemaOf(request).safeParse(JSON.parse(answer)).data as
    Outcome<Answers['act']> | undefined;
  if (!outcome)
    return {
      fault: {
        message:
          'It gave a value that the server cannot use. Leave the built-in objects as they are.',
      },
    };
  if ('fault' in outcome) return { ...outcome, fault: explained(outcome.fault, limits) };
  const excess = 'value' in outcome && request.kind === 'act' && excessIn(outcome.value, limits);
  return excess ? { logs: outcome.logs, fault: { message: excess } } : outcome;
}
