import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { PolicyModule } from '../policy/policy.module.js';
import { BoardsService } from './boards.service.js';
import { LeaderboardsController } from './leaderboards.controller.js';
import { LeaderboardsTools } from './leaderboards.tools.js';
import { PanelController } from './panel/panel.controller.js';
import { PanelReadModel } from './panel/panel.read-model.js';
import { EntriesService } from './scores/entries.service.js';
import { HeldScoresService } from './scores/held-scores.service.js';
import { ScoresService } from './scores/scores.service.js';
import { ScoresTools } from './scores/scores.tools.js';
import { VerifiedScoresService } from './scores/verified-scores.service.js';

/** Boards, scores and ranks. */
@Module({
  imports: [AccountsModule, PlaysModule, PolicyModule],
  controllers: [LeaderboardsController, PanelController],
  providers: [
    BoardsService,
    EntriesService,
    HeldScoresService,
    LeaderboardsTools,
    PanelReadModel,
    ScoresService,
    ScoresTools,
    VerifiedScoresService,
  ],
  exports: [BoardsService, ScoresService, VerifiedScoresService],
})
export class LeaderboardsModule {}
