import { BullModule } from '@nestjs/bullmq';
import { Module } from '@nestjs/common';
import { ImagesModule } from '../../images/images.module.js';
import { PolicyModule } from '../../policy/policy.module.js';
import { VersionsModule } from '../../versions/versions.module.js';
import { PlaytestModule } from '../playtest.module.js';
import { CoversProcessor } from './covers.processor.js';
import { COVERS_QUEUE, CoversService } from './covers.service.js';
import { MissingCoversReadModel } from './missing-covers.read-model.js';

@Module({
  imports: [
    BullModule.registerQueue({ name: COVERS_QUEUE }),
    ImagesModule,
    PlaytestModule,
    PolicyModule,
    VersionsModule,
  ],
  providers: [CoversProcessor, CoversService, MissingCoversReadModel],
})
export class CoversWorkerModule {}
