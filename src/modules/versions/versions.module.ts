import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module.js';
import { PolicyModule } from '../policy/policy.module.js';
import { FilesService } from './files/files.service.js';
import { ServedFiles } from './files/served-files.js';
import { SourceReader } from './files/source-reader.js';
import { HistoryService } from './history.service.js';
import { OpenMatchesReadModel } from './open-matches.read-model.js';
import { ReleaseLogReadModel } from './release-log.read-model.js';
import { ReleaseLogService } from './release-log.service.js';
import { StagedChangesService } from './staged-changes.service.js';
import { VersionsService } from './versions.service.js';
import { VersionsTools } from './versions.tools.js';

/** Live, staged and archived versions, their files, and the release log. */
@Module({
  imports: [GamesModule, PolicyModule],
  providers: [
    OpenMatchesReadModel,
    FilesService,
    ServedFiles,
    SourceReader,
    HistoryService,
    ReleaseLogReadModel,
    ReleaseLogService,
    StagedChangesService,
    VersionsService,
    VersionsTools,
  ],
  exports: [
    FilesService,
    HistoryService,
    ReleaseLogService,
    StagedChangesService,
    ServedFiles,
    SourceReader,
    VersionsService,
  ],
})
export class VersionsModule {}
