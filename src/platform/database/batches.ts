import { setTimeout as sleep } from 'node:timers/promises';
import { assertNoTransaction } from './transaction.js';

const TARGET_MS = 20;
const MIN_SIZE = 100;
const MAX_SIZE = 5000;

/** Sizes each batch by the time that the last one took, since a row may hold ten bytes or a megabyte. */
export class BatchSize {
  private size = MIN_SIZE;

  async use<Result>(work: (size: number) => Promise<Result>): Promise<Result> {
    const began = performance.now();
    const result = await work(this.size);
    const factor = Math.min(2, TARGET_MS / (performance.now() - began));
    this.size = Math.max(MIN_SIZE, Math.min(MAX_SIZE, Math.round(this.size * factor)));
    return result;
  }
}

/**
 * Rests after each step for as long as it took, so that the database has time for others.
 * Returns false if `shouldStop` ended the work early.
 */
export async function runWithRests(
  steps: AsyncIterator<void>,
  shouldStop: () => boolean = () => false,
): Promise<boolean> {
  assertNoTransaction('Working in batches');
  while (!shouldStop()) {
    const began = performance.now();
    if ((await steps.next()).done) return true;
    await sleep(performance.now() - began);
  }
  return false;
}

/** Runs a statement that takes a batch's size, and says in `isFull` whether more may be left. */
export async function repeatWhileFull(
  batch: (size: number) => Promise<{ isFull: boolean }[]>,
): Promise<void> {
  async function* steps() {
    const size = new BatchSize();
    while ((await size.use(batch))[0]?.isFull) yield;
  }
  await runWithRests(steps());
}
