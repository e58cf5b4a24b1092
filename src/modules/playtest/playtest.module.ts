import { BullModule } from '@nestjs/bullmq';
import { Module } from '@nestjs/common';
import { AchievementsModule } from '../achievements/achievements.module.js';
import { GameSdkModule } from '../game-sdk/game-sdk.module.js';
import { ImagesModule } from '../images/images.module.js';
import { LeaderboardsModule } from '../leaderboards/leaderboards.module.js';
import { PolicyModule } from '../policy/policy.module.js';
import { StoreModule } from '../store/store.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { PlaytestTools } from './playtest.tools.js';
import { PLAYTESTS_QUEUE, PlaytestQueue } from './playtest-queue.service.js';
import { PlaytestsService } from './playtests.service.js';
import { SetupsService } from './setups.service.js';

export const playtestsQueue = BullModule.registerQueue({ name: PLAYTESTS_QUEUE });

/** Running a Game in a worker's browser, automatic covers and phone checks. */
@Module({
  imports: [
    playtestsQueue,
    AchievementsModule,
    GameSdkModule,
    ImagesModule,
    LeaderboardsModule,
    PolicyModule,
    StoreModule,
    VersionsModule,
  ],
  providers: [PlaytestQueue, PlaytestsService, PlaytestTools, SetupsService],
  exports: [PlaytestQueue, SetupsService],
})
export class PlaytestModule {}
