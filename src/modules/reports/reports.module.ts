import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { ReportsController } from './reports.controller.js';
import { ReportsService } from './reports.service.js';
import { ReportsTools } from './reports.tools.js';

@Module({
  imports: [GamesModule, PlaysModule, VersionsModule],
  controllers: [ReportsController],
  providers: [ReportsService, ReportsTools],
  exports: [ReportsService],
})
export class ReportsModule {}
