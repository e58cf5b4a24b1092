import { OnWorkerEvent, WorkerHost } from '@nestjs/bullmq';
import { Logger } from '@nestjs/common';
import type { Job } from 'bullmq';

const logger = new Logger('Queue');

export function logQueueError(error: Error): void {
  logger.error(error.message, error.stack);
}

/** The base of every processor. BullMQ reports failures only to those who listen. */
export abstract class LoggingProcessor extends WorkerHost {
  @OnWorkerEvent('error')
  logError(error: Error): void {
    logQueueError(error);
  }

  @OnWorkerEvent('failed')
  logFailure(job: Job | undefined, error: Error): void {
    logger.error(`Job ${job?.id} of ${job?.queueName} failed`, error.stack);
  }
}
