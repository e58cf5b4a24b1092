import { Processor } from '@nestjs/bullmq';
import type { OnModuleDestroy } from '@nestjs/common';
import { LoggingProcessor } from '../../../platform/queue/logging-processor.js';
import { PlaytestQueue } from '../playtest-queue.service.js';
import { AUTOMATIC_RUNS_QUEUE } from './automatic-runs.queue.js';
import type { AutomaticJob } from './automatic-runs.queue.js';
import { CoversService } from './covers.service.js';
import { PhoneChecksService } from './phone-checks.service.js';

/** One at a time, since each takes a place in the playtests' queue. */
@Processor(AUTOMATIC_RUNS_QUEUE)
export class AutomaticRunsProcessor
  extends LoggingProcessor<AutomaticJob>
  implements OnModuleDestroy
{
  constructor(
    private readonly covers: CoversService,
    private readonly phoneChecks: PhoneChecksService,
    private readonly playtests: PlaytestQueue,
  ) {
    super();
  }

  async onModuleDestroy(): Promise<void> {
    this.playtests.stopWaiting();
    await this.worker.close();
  }

  protected handle(job: AutomaticJob): Promise<void> {
    return 'coverOf' in job
      ? this.covers.take(job.coverOf, job.versionId)
      : this.phoneChecks.check(job.phoneCheckOf, job.versionId);
  }
}
