import { Module } from '@nestjs/common';
import { AchievementsModule } from '../achievements/achievements.module.js';
import { GamesModule } from '../games/games.module.js';
import { LeaderboardsModule } from '../leaderboards/leaderboards.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { PolicyModule } from '../policy/policy.module.js';
import { PublishingModule } from '../publishing/publishing.module.js';
import { StoreModule } from '../store/store.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { RemixesService } from './remixes.service.js';
import { SharingService } from './sharing.service.js';
import { SharingTools } from './sharing.tools.js';

/** Whether a Game may be embedded or remixed, and making remixes. */
@Module({
  imports: [
    AchievementsModule,
    GamesModule,
    LeaderboardsModule,
    PlaysModule,
    PolicyModule,
    PublishingModule,
    StoreModule,
    VersionsModule,
  ],
  providers: [RemixesService, SharingService, SharingTools],
  exports: [SharingService],
})
export class SharingModule {}
