import { OnWorkerEvent, WorkerHost } from '@nestjs/bullmq';
import { Logger } from '@nestjs/common';
import type { Job } from 'bullmq';

/** The base of every processor. BullMQ reports failures only to those who listen. */
export abstract class LoggingProcessor extends WorkerHost {
  private readonly logger = new Logger(this.constructor.name);

  @OnWorkerEvent('error')
  logError(error: Error): void {
    this.logger.error(error.message, error.stack);
  }

  @OnWorkerEvent('failed')
  logFailure(job: Job | undefined, error: Error): void {
    this.logger.error(`Job ${job?.id} failed`, error.stack);
  }
}
