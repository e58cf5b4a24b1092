import { BullModule } from '@nestjs/bullmq';
import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { PolicyModule } from '../policy/policy.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { ImageCleanupService } from './image-cleanup.service.js';
import { ImageQueueService, IMAGES_QUEUE } from './image-queue.service.js';
import { ImagesController } from './images.controller.js';
import { ImagesService } from './images.service.js';
import { ImagesTools } from './images.tools.js';
import { ScreenshotsController } from './screenshots.controller.js';
import { ScreenshotsService } from './screenshots.service.js';
import { SnapshotsController } from './snapshots.controller.js';
import { SnapshotsService } from './snapshots.service.js';
import { UploadsService } from './uploads.service.js';

const queue = BullModule.registerQueue({ name: IMAGES_QUEUE });

/** Covers, the queue that renders them, and links to screenshots. */
@Module({
  imports: [queue, AccountsModule, PlaysModule, PolicyModule, VersionsModule],
  controllers: [ImagesController, ScreenshotsController, SnapshotsController],
  providers: [
    ImageCleanupService,
    ImageQueueService,
    ImagesService,
    ImagesTools,
    ScreenshotsService,
    SnapshotsService,
    UploadsService,
  ],
  exports: [queue, ImageQueueService, ImagesService, ScreenshotsService, UploadsService],
})
export class ImagesModule {}
