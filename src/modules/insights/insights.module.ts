import { Module } from '@nestjs/common';
import { AchievementsModule } from '../achievements/achievements.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { PolicyModule } from '../policy/policy.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { CountingService } from './counting.service.js';
import { InsightsService } from './insights.service.js';
import { InsightsTools } from './insights.tools.js';
import { ReleasesReadModel } from './releases.read-model.js';
import { SourceLinesService } from './source-lines.service.js';

/** Real plays' errors and figures, added up by day, version and device. */
@Module({
  imports: [AchievementsModule, PlaysModule, PolicyModule, VersionsModule],
  providers: [
    CountingService,
    InsightsService,
    InsightsTools,
    ReleasesReadModel,
    SourceLinesService,
  ],
  exports: [InsightsService],
})
export class InsightsModule {}
