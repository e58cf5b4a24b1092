import { InjectQueue, Processor } from '@nestjs/bullmq';
import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { Queue } from 'bullmq';
import { MINUTE, SECOND } from '../clock.js';
import { DecoratedMethods } from '../decorated-methods.js';
import { repeat } from '../repeat.js';
import { CHORE } from './chore.decorator.js';
import { promptly, RETENTION } from './jobs.js';
import { LoggingProcessor, logQueueError } from './logging-processor.js';

export const CHORES_QUEUE = 'chores';

@Processor(CHORES_QUEUE)
export class ChoresProcessor
  extends LoggingProcessor
  implements OnApplicationBootstrap, OnModuleDestroy
{
  private stop: (() => Promise<void>) | undefined;

  constructor(
    @InjectQueue(CHORES_QUEUE) private readonly queue: Queue,
    private readonly methods: DecoratedMethods,
  ) {
    super();
    queue.on('error', logQueueError);
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.schedule();
    // Redis can lose the schedule, and with it the chores that bring back every other lost job.
    this.stop = repeat('Chores', 20 * SECOND, async () => {
      if (!(await promptly(this.queue.getJobScheduler('all')))) await this.schedule();
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.stop?.();
  }

  protected async handle(): Promise<void> {
    const failed: string[] = [];
    for (const chore of this.methods.find(CHORE)) {
      try {
        await chore.call();
      } catch (error) {
        this.logError(error as Error);
        failed.push(chore.location);
      }
    }
    if (failed.length > 0) throw new Error(`Failed chores: ${failed.join(', ')}`);
  }

  private async schedule(): Promise<void> {
    await this.queue.upsertJobScheduler('all', { every: 5 * MINUTE }, { opts: RETENTION });
  }
}
