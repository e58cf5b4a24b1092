import { BullModule } from '@nestjs/bullmq';
import { Module } from '@nestjs/common';
import { GamesModule } from '../../games/games.module.js';
import { ImagesModule } from '../../images/images.module.js';
import { PolicyModule } from '../../policy/policy.module.js';
import { VersionsModule } from '../../versions/versions.module.js';
import { PlaytestModule } from '../playtest.module.js';
import { AutomaticRunsProcessor } from './automatic-runs.processor.js';
import { AUTOMATIC_RUNS_QUEUE, AutomaticRunsQueue } from './automatic-runs.queue.js';
import { AutomaticRunsService } from './automatic-runs.service.js';
import { CoversService } from './covers.service.js';
import { DueRunsReadModel } from './due-runs.read-model.js';
import { PhoneChecksService } from './phone-checks.service.js';

@Module({
  imports: [
    BullModule.registerQueue({ name: AUTOMATIC_RUNS_QUEUE }),
    GamesModule,
    ImagesModule,
    PlaytestModule,
    PolicyModule,
    VersionsModule,
  ],
  providers: [
    AutomaticRunsProcessor,
    AutomaticRunsQueue,
    AutomaticRunsService,
    CoversService,
    DueRunsReadModel,
    PhoneChecksService,
  ],
})
export class AutomaticRunsModule {}
