import { OnWorkerEvent, WorkerHost } from '@nestjs/bullmq';
import { Logger } from '@nestjs/common';
import type { Job } from 'bullmq';
import { isOutage } from '../database/is-outage.js';
import { RequestContext, runFor } from '../request-context.js';

const logger = new Logger('Queue');

export interface JobOrigin {
  requestId?: string;
  /** The account whose fair share the job uses. */
  tenant?: string;
}

export function logQueueError(error: Error): void {
  const { message, stack } = error;
  if (isOutage(error)) logger.warn(`The queue's store did not answer: ${message}`);
  else logger.error(message, stack);
}

/** The base of every processor. It logs each job under the id of the request that added it. */
export abstract class LoggingProcessor<Data extends object = object> extends WorkerHost {
  protected readonly successLevel: 'log' | 'debug' = 'log';

  protected abstract handle(data: Data, name: string): Promise<void>;

  process({ id, name, queueName, data }: Job<Data & JobOrigin>): Promise<void> {
    return runFor(new RequestContext(data.requestId, data.tenant), async () => {
      const startedAt = performance.now();
      try {
        await this.handle(data, name);
        logger[this.successLevel](
          `Job ${id} of ${queueName} done in ${Math.round(performance.now() - startedAt)} ms`,
        );
      } catch (error) {
        logger.error(`Job ${id} of ${queueName} failed`, (error as Error).stack);
        throw error;
      }
    });
  }

  @OnWorkerEvent('error')
  logError(error: Error): void {
    logQueueError(error);
  }
}
