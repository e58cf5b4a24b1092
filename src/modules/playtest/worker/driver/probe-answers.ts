import { z } from 'zod/v3';
import type { Layout, ProbeMessage, Progress } from '../../../../browser/playtest-protocol.js';

// The probe lives in the Game's frame, where the Game can change what it says.

const number = z.number().finite();
const cut = (length: number) =>
  z.string().transform((text) => text.slice(0, length).toWellFormed());

export const probeMessage: z.ZodType<ProbeMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started') }),
  z.object({ type: z.literal('painted'), at: number }),
  z.object({ type: z.literal('long-frame'), ms: number }),
  z.object({ type: z.literal('refused'), feature: cut(100), stack: cut(2000) }),
]);

export const progress: z.ZodType<Progress> = z.object({
  elapsedMs: number.min(0),
  isLeaving: z.boolean(),
  result: z
    .object({
      json: z.string(),
      isTruthy: z.boolean(),
      error: z.object({ message: cut(400), stack: cut(2000) }).optional(),
      operands: z.array(z.tuple([cut(60), cut(300)])).transform((all) => all.slice(0, 8)),
    })
    .optional(),
});

export const point = z.object({ x: number, y: number });

export const layout: z.ZodType<Layout> = z.object({
  canvas: point.extend({ width: number, height: number }).nullable(),
  cutOff: z.array(cut(150)).max(5),
});

export function fromJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}
