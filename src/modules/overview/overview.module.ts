import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module.js';
import { ImagesModule } from '../images/images.module.js';
import { InsightsModule } from '../insights/insights.module.js';
import { LeaderboardsModule } from '../leaderboards/leaderboards.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { PolicyModule } from '../policy/policy.module.js';
import { PublishingModule } from '../publishing/publishing.module.js';
import { ReportsModule } from '../reports/reports.module.js';
import { StoreModule } from '../store/store.module.js';
import { GameFactsReadModel } from './game-facts.read-model.js';
import { GameListTools } from './game-list.tools.js';
import { OverviewService } from './overview.service.js';
import { OverviewTools } from './overview.tools.js';

/** The tools that describe Games, from several modules' data. */
@Module({
  imports: [
    GamesModule,
    ImagesModule,
    InsightsModule,
    LeaderboardsModule,
    PlaysModule,
    PolicyModule,
    PublishingModule,
    ReportsModule,
    StoreModule,
  ],
  providers: [GameListTools, GameFactsReadModel, OverviewService, OverviewTools],
})
export class OverviewModule {}
