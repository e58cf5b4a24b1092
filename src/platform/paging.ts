export interface Page<Item> {
  items: Item[];
  /** Counted from 1. */
  number: number;
  hasMore: boolean;
}

export interface Slice {
  skip: number;
  take: number;
}

/** Reads one item too many, to learn without a count whether another page follows. */
export async function readPage<Item>(
  number: number,
  read: (slice: Slice) => Promise<Item[]>,
  size = 50,
): Promise<Page<Item>> {
  const items = await read({ skip: (number - 1) * size, take: size + 1 });
  return { items: items.slice(0, size), number, hasMore: items.length > size };
}

export const nextPageOf = ({ number, hasMore }: Page<unknown>) => (hasMore ? number + 1 : null);
