interface Batch<Result> {
  size: number;
  result: Promise<Result>;
}

/**
 * Runs one piece of work at a time for each key, and lets the callers that arrive meanwhile share
 * the next run. Nobody gets the result of a run that began before their call, so nothing is stale,
 * and one busy key holds one database connection however many requests it has in flight.
 */
export class Coalescer<Result> {
  private readonly running = new Map<string, Promise<unknown>>();
  private readonly waiting = new Map<string, Batch<Result>>();

  /** `work` is told how many callers it serves; each caller learns its place among them. */
  async join(
    key: string,
    work: (callers: number) => Promise<Result>,
  ): Promise<{ result: Result; place: number }> {
    const batch = this.waiting.get(key) ?? this.schedule(key, work);
    const place = batch.size++;
    return { result: await batch.result, place };
  }

  private schedule(key: string, work: (callers: number) => Promise<Result>): Batch<Result> {
    const batch: Batch<Result> = {
      size: 0,
      result: Promise.resolve(this.running.get(key)).then(() => {
        this.waiting.delete(key);
        return work(batch.size);
      }),
    };
    const release = () => {
      if (this.running.get(key) === settled) this.running.delete(key);
    };
    const settled = batch.result.then(release, release);
    this.running.set(key, settled);
    this.waiting.set(key, batch);
    return batch;
  }
}
