import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { AccountsModule } from '../accounts/accounts.module.js';
import { AuthModule } from '../auth/auth.module.js';
import { GamesModule } from '../games/games.module.js';
import { ReviewModule } from '../review/review.module.js';
import { StoreModule } from '../store/store.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { ActivityController } from './activity/activity.controller.js';
import { LikesService } from './activity/likes.service.js';
import { PlayLogService } from './activity/play-log.service.js';
import { PlayStatsService } from './activity/play-stats.service.js';
import { AdmissionService } from './admission/admission.service.js';
import { DocumentPassesService } from './admission/document-passes.service.js';
import { PlayRuleService } from './admission/play-rule.service.js';
import { PlayTicketsService } from './admission/play-tickets.service.js';
import { PlayerIdsService } from './admission/player-ids.service.js';
import { GameLinksService } from './game-links.service.js';

const SHARED = [
  AdmissionService,
  DocumentPassesService,
  GameLinksService,
  PlayerIdsService,
  PlayRuleService,
  PlayStatsService,
  PlayTicketsService,
];

@Module({
  imports: [
    AccessModule,
    AccountsModule,
    AuthModule,
    GamesModule,
    ReviewModule,
    StoreModule,
    VersionsModule,
  ],
  controllers: [ActivityController],
  providers: [...SHARED, LikesService, PlayLogService],
  exports: SHARED,
})
export class PlaysModule {}
