import { Processor } from '@nestjs/bullmq';
import type { OnModuleDestroy } from '@nestjs/common';
import { LoggingProcessor } from '../../../platform/queue/logging-processor.js';
import { PlaytestQueue } from '../playtest-queue.service.js';
import { COVERS_QUEUE, CoversService } from './covers.service.js';
import type { CoverJob } from './missing-covers.read-model.js';

/** One at a time, since each takes a place in the playtests' queue. */
@Processor(COVERS_QUEUE)
export class CoversProcessor extends LoggingProcessor<CoverJob> implements OnModuleDestroy {
  constructor(
    private readonly covers: CoversService,
    private readonly playtests: PlaytestQueue,
  ) {
    super();
  }

  async onModuleDestroy(): Promise<void> {
    this.playtests.stopWaiting();
    await this.worker.close();
  }

  protected handle({ coverOf, versionId }: CoverJob): Promise<void> {
    return this.covers.take(coverOf, versionId);
  }
}
