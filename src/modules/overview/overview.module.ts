import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { OverviewService } from './overview.service.js';
import { OverviewTools } from './overview.tools.js';

@Module({
  imports: [GamesModule, PlaysModule, VersionsModule],
  providers: [OverviewService, OverviewTools],
})
export class OverviewModule {}
