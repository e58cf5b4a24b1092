import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { GameFactsService } from './game-facts.service.js';
import { OverviewService } from './overview.service.js';
import { OverviewTools } from './overview.tools.js';

@Module({
  imports: [GamesModule, PlaysModule],
  providers: [GameFactsService, OverviewService, OverviewTools],
})
export class OverviewModule {}
