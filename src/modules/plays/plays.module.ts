import { Module } from '@nestjs/common';
import { PolicyModule } from '../policy/policy.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { FileUrlsService } from './access/file-urls.service.js';
import { FrameUrlsService } from './access/frame-urls.service.js';
import { PageFactsReadModel } from './access/page-facts.read-model.js';
import { PageFactsService } from './access/page-facts.service.js';
import { PlayAccessService } from './access/play-access.service.js';
import { PlayPagesService } from './access/play-pages.service.js';
import { PlayTicketsController } from './access/play-tickets.controller.js';
import { PlayTicketsService } from './access/play-tickets.service.js';
import { PlayerIdsService } from './access/player-ids.service.js';
import { ActivityController } from './activity/activity.controller.js';
import { HeartbeatsController } from './activity/heartbeats.controller.js';
import { HeartbeatsService } from './activity/heartbeats.service.js';
import { LastPlaysService } from './activity/last-plays.service.js';
import { LikesService } from './activity/likes.service.js';
import { PlayLogService } from './activity/play-log.service.js';
import { PlayStatsService } from './activity/play-stats.service.js';
import { PlayUpkeepService } from './activity/play-upkeep.service.js';
import { UncountedPlaysService } from './activity/uncounted-plays.service.js';
import { GameLinksService } from './game-links.service.js';

const SHARED = [
  PlayPagesService,
  FileUrlsService,
  FrameUrlsService,
  GameLinksService,
  LastPlaysService,
  PlayerIdsService,
  PlayStatsService,
  PlayTicketsService,
  UncountedPlaysService,
];

/** Opening a play, its ticket and frame URL, likes and statistics. */
@Module({
  imports: [PolicyModule, VersionsModule],
  controllers: [ActivityController, HeartbeatsController, PlayTicketsController],
  providers: [
    ...SHARED,
    HeartbeatsService,
    LikesService,
    PageFactsReadModel,
    PageFactsService,
    PlayAccessService,
    PlayLogService,
    PlayUpkeepService,
  ],
  exports: SHARED,
})
export class PlaysModule {}
