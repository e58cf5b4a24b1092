import { Module } from '@nestjs/common';
import { ImagesWorkerModule } from '../modules/images/worker/images-worker.module.js';
import { AutomaticRunsModule } from '../modules/playtest/worker/automatic-runs.module.js';
import { PlaytestWorkerModule } from '../modules/playtest/worker/playtest-worker.module.js';
import { StoreWorkerModule } from '../modules/store/store-worker.module.js';
import { CompressionWorkerModule } from '../platform/blobs/blobs.module.js';
import { EventListenerModule } from '../platform/events/event-listener.module.js';
import { ScheduledJobsModule } from '../platform/queue/scheduled-jobs.module.js';
import { FeaturesModule } from './features.module.js';
import { OpsModule } from './ops/ops.module.js';

/** A worker that runs strangers' code and nothing else, and so needs no secret and few tables. */
@Module({ imports: [EventListenerModule, OpsModule, PlaytestWorkerModule] })
export class PlaytestsOnlyModule {}

@Module({
  imports: [
    FeaturesModule,
    ScheduledJobsModule,
    CompressionWorkerModule,
    AutomaticRunsModule,
    ImagesWorkerModule,
    StoreWorkerModule,
    PlaytestsOnlyModule,
  ],
})
export class WorkerModule {}
