import { InjectQueue, Processor } from '@nestjs/bullmq';
import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { Queue } from 'bullmq';
import { HOUR, MINUTE, SECOND } from '../clock.js';
import { DecoratedMethods } from '../decorated-methods.js';
import { Metrics } from '../metrics.js';
import { repeat } from '../repeat.js';
import { RETENTION, withTimeout } from './jobs.js';
import { LoggingProcessor, logQueueError } from './logging-processor.js';
import { SCHEDULED_JOB } from './scheduled-job.decorator.js';

/** A released name: metrics and `miradock jobs` show it. */
export const SCHEDULED_JOBS_QUEUE = 'chores';

const INTERVAL_MS = 5 * MINUTE;

/** Gives each `@ScheduledJob` its own schedule, so that each runs, fails and is timed on its own. */
@Processor(SCHEDULED_JOBS_QUEUE, { autorun: false })
export class ScheduledJobsProcessor
  extends LoggingProcessor
  implements OnApplicationBootstrap, OnModuleDestroy
{
  /** Dozens run at each start, and would push the first start's password off the screen. */
  protected override readonly successLevel = 'debug';
  private readonly jobs = new Map<string, () => unknown>();
  private readonly running = new Set<string>();
  private stops: (() => Promise<void>)[] = [];

  constructor(
    @InjectQueue(SCHEDULED_JOBS_QUEUE) private readonly queue: Queue,
    private readonly methods: DecoratedMethods,
    private readonly metrics: Metrics,
  ) {
    super();
    queue.on('error', logQueueError);
  }

  async onApplicationBootstrap(): Promise<void> {
    for (const { metadata: name, call, location } of this.methods.find<string>(SCHEDULED_JOB)) {
      if (this.jobs.has(name)) throw new Error(`${location} reuses the job name ${name}`);
      this.jobs.set(name, call);
    }
    // A job takes at most one slot, so however many are stuck, the others still have theirs.
    this.worker.concurrency = this.jobs.size + 1;
    await this.removeUnknownSchedules();
    await this.schedule();
    this.worker.run().catch(logQueueError);
    this.stops = [
      // Redis can lose the schedules, so keep adding them back. Every other lost job is recovered by
      // a scheduled job.
      repeat('ScheduledJobs', 20 * SECOND, () => this.schedule()),
      // Seldom, since during an upgrade the other release's workers add theirs back at once.
      repeat('ScheduledJobs', HOUR, () => this.removeUnknownSchedules()),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.stops.map((stop) => stop()));
  }

  /** A job with any other name runs them all. That is what the one job of release 0.1 did. */
  protected async handle(_data: object, name: string): Promise<void> {
    if (this.jobs.has(name)) return this.run(name);

    const failed: string[] = [];
    const runAndLog = (each: string) =>
      this.run(each).catch((error: unknown) => {
        this.logError(error as Error);
        failed.push(each);
      });
    await Promise.all([...this.jobs.keys()].map(runAndLog));
    if (failed.length > 0) throw new Error(`These jobs failed: ${failed.join(', ')}`);
  }

  private async run(name: string): Promise<void> {
    const stopTimer = this.metrics.scheduledJobs.startTimer({ name });
    if (this.running.has(name)) {
      stopTimer({ outcome: 'skipped' });
      return;
    }
    this.running.add(name);
    try {
      await this.jobs.get(name)?.();
      stopTimer({ outcome: 'ok' });
    } catch (error) {
      stopTimer({ outcome: 'failed' });
      throw error;
    } finally {
      this.running.delete(name);
    }
  }

  private async storedSchedules(): Promise<string[]> {
    return (await withTimeout(this.queue.getJobSchedulers(), this.queue)).map(({ key }) => key);
  }

  private async removeUnknownSchedules(): Promise<void> {
    for (const name of await this.storedSchedules())
      if (!this.jobs.has(name)) await this.queue.removeJobScheduler(name);
  }

  /** Adds the schedules that are missing. */
  private async schedule(): Promise<void> {
    const stored = await this.storedSchedules();
    for (const name of this.jobs.keys()) {
      if (stored.includes(name)) continue;
      await this.queue.upsertJobScheduler(name, { every: INTERVAL_MS }, { name, opts: RETENTION });
    }
  }
}
