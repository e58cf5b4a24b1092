import { BullModule } from '@nestjs/bullmq';
import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { ImageQueueService, IMAGES_QUEUE } from './image-queue.service.js';
import { ImagesController } from './images.controller.js';
import { ImagesService } from './images.service.js';
import { ImagesTools } from './images.tools.js';
import { SnapshotsController } from './snapshots.controller.js';
import { SnapshotsService } from './snapshots.service.js';
import { UploadsService } from './uploads.service.js';

const queue = BullModule.registerQueue({ name: IMAGES_QUEUE });

@Module({
  imports: [queue, GamesModule, PlaysModule, VersionsModule],
  controllers: [ImagesController, SnapshotsController],
  providers: [ImageQueueService, ImagesService, ImagesTools, SnapshotsService, UploadsService],
  exports: [queue, ImageQueueService, ImagesService],
})
export class ImagesModule {}
