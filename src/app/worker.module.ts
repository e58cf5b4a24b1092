import { Module } from '@nestjs/common';
import { ChoresModule } from '../platform/queue/chores.module.js';
import { FeaturesModule } from './features.module.js';

@Module({ imports: [FeaturesModule, ChoresModule] })
export class WorkerModule {}
