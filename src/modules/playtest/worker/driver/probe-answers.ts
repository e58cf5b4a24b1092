import { z } from 'zod/v3';
import type { Layout, ProbeMessage, Progress } from '../../../../browser/playtest-protocol.js';

// The probe lives in the Game's frame, where the Game can change what it says.

/** Deeper than the probe goes. A far deeper value would overflow the stack of whoever writes it out. */
const MAX_DEPTH = 20;

const number = z.number().finite();
const cut = (length: number) =>
  z.string().transform((text) => text.slice(0, length).toWellFormed());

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

export const probeMessage: z.ZodType<ProbeMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started') }),
  z.object({ type: z.literal('painted'), at: number }),
  z.object({ type: z.literal('leaving'), progress }),
  z.object({ type: z.literal('long-frame'), ms: number }),
  z.object({ type: z.literal('refused'), feature: cut(100), stack: cut(2000) }),
]);

const point = z.object({ x: number, y: number });

export const pointWithin = ({ width, height }: { width: number; height: number }) =>
  z.object({ x: number.min(0).max(width), y: number.min(0).max(height) });

export const layout: z.ZodType<Layout> = z.object({
  canvas: point.extend({ width: number, height: number }).nullable(),
  cutOff: z.array(cut(150)).max(5),
});

const fitsIn = (levels: number, value: unknown): boolean =>
  typeof value !== 'object' ||
  value === null ||
  (levels > 0 && Object.values(value).every((inner) => fitsIn(levels - 1, inner)));

export function fromJson(json: string): unknown {
  try {
    const value: unknown = JSON.parse(json);
    return fitsIn(MAX_DEPTH, value) ? value : '…';
  } catch {
    return null;
  }
}
