import { InjectQueue, Processor } from '@nestjs/bullmq';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { Queue } from 'bullmq';
import { MINUTE } from '../clock.js';
import { DecoratedMethods } from '../decorated-methods.js';
import { CHORE } from './chore.decorator.js';
import { LoggingProcessor, logQueueError } from './logging-processor.js';

export const CHORES_QUEUE = 'chores';

@Processor(CHORES_QUEUE)
export class ChoresProcessor extends LoggingProcessor implements OnApplicationBootstrap {
  constructor(
    @InjectQueue(CHORES_QUEUE) private readonly queue: Queue,
    private readonly methods: DecoratedMethods,
  ) {
    super();
    queue.on('error', logQueueError);
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.queue.upsertJobScheduler(
      'all',
      { every: 5 * MINUTE },
      { opts: { removeOnComplete: true, removeOnFail: 20 } },
    );
  }

  async process(): Promise<void> {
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
}
