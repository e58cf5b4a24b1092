import { Module } from '@nestjs/common';
import { ImagesWorkerModule } from '../modules/images/worker/images-worker.module.js';
import { PlaytestWorkerModule } from '../modules/playtest/worker/playtest-worker.module.js';
import { ChoresModule } from '../platform/queue/chores.module.js';
import { FeaturesModule } from './features.module.js';

@Module({ imports: [FeaturesModule, ChoresModule, ImagesWorkerModule, PlaytestWorkerModule] })
export class WorkerModule {}
