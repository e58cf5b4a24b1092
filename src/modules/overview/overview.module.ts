import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module.js';
import { ImagesModule } from '../images/images.module.js';
import { LeaderboardsModule } from '../leaderboards/leaderboards.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { PublishingModule } from '../publishing/publishing.module.js';
import { StoreModule } from '../store/store.module.js';
import { GameFactsService } from './game-facts.service.js';
import { GameListTools } from './game-list.tools.js';
import { OverviewService } from './overview.service.js';
import { OverviewTools } from './overview.tools.js';

@Module({
  imports: [
    GamesModule,
    ImagesModule,
    LeaderboardsModule,
    PlaysModule,
    PublishingModule,
    StoreModule,
  ],
  providers: [GameListTools, GameFactsService, OverviewService, OverviewTools],
})
export class OverviewModule {}
