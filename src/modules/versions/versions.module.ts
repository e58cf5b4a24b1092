import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module.js';
import { HistoryService } from './history.service.js';
import { StagedChangesService } from './staged-changes.service.js';
import { VersionsService } from './versions.service.js';
import { VersionsTools } from './versions.tools.js';

@Module({
  imports: [GamesModule],
  providers: [HistoryService, StagedChangesService, VersionsService, VersionsTools],
  exports: [HistoryService, StagedChangesService, VersionsService],
})
export class VersionsModule {}
