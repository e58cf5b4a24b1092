import { Module } from '@nestjs/common';
import { PlaysModule } from '../plays/plays.module.js';
import { PolicyModule } from '../policy/policy.module.js';
import { AchievementsController } from './achievements.controller.js';
import { AchievementsService } from './achievements.service.js';
import { AchievementsTools } from './achievements.tools.js';
import { SharesReadModel } from './shares.read-model.js';
import { ShowcaseReadModel } from './showcase.read-model.js';
import { ShowcasesService } from './showcases.service.js';
import { UnlocksService } from './unlocks.service.js';

const SHARED = [AchievementsService, ShowcasesService, UnlocksService];

/** A Game's achievements, who has them, and their place on a profile. */
@Module({
  imports: [PlaysModule, PolicyModule],
  controllers: [AchievementsController],
  providers: [...SHARED, AchievementsTools, SharesReadModel, ShowcaseReadModel],
  exports: SHARED,
})
export class AchievementsModule {}
