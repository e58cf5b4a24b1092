import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { AccountsModule } from '../accounts/accounts.module.js';
import { GamesModule } from '../games/games.module.js';
import { ImagesModule } from '../images/images.module.js';
import { IssuesModule } from '../issues/issues.module.js';
import { ReviewModule } from '../review/review.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { AuditService } from './audit.service.js';
import { InboxesService } from './inboxes.service.js';
import { ReviewQueueService } from './review-queue.service.js';
import { SuspensionsService } from './suspensions.service.js';

@Module({
  imports: [
    AccessModule,
    AccountsModule,
    GamesModule,
    ImagesModule,
    IssuesModule,
    ReviewModule,
    VersionsModule,
  ],
  providers: [AuditService, InboxesService, ReviewQueueService, SuspensionsService],
  exports: [AuditService, InboxesService, ReviewQueueService, SuspensionsService],
})
export class ModerationModule {}
