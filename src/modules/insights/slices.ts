import type { InsightDay } from './insight-day.entity.js';
import { sumOf } from './tally.js';

/** The plays of one day, version and device. */
export type Slice = Pick<InsightDay, 'day' | 'versionId' | 'device' | 'tally'>;

export const tallyOf = (slices: Slice[]) => sumOf(slices.map(({ tally }) => tally));

export const playsIn = (slices: Slice[]) =>
  slices.reduce((sum, { tally }) => sum + (tally.counts.plays ?? 0), 0);

export const where = <Field extends 'day' | 'versionId' | 'device'>(
  slices: Slice[],
  field: Field,
  value: Slice[Field] | null,
) => slices.filter((slice) => slice[field] === value);

/** In the order of each group's first item. Node 20 has no `Map.groupBy`. */
export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}
