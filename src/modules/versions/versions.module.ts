import { Module } from '@nestjs/common';
import { StagedChangesService } from './staged-changes.service.js';
import { VersionsService } from './versions.service.js';

@Module({
  providers: [VersionsService, StagedChangesService],
  exports: [VersionsService, StagedChangesService],
})
export class VersionsModule {}
