import { Module } from '@nestjs/common';
import { AchievementsModule } from '../achievements/achievements.module.js';
import { GameSdkModule } from '../game-sdk/game-sdk.module.js';
import { LeaderboardsModule } from '../leaderboards/leaderboards.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { PolicyModule } from '../policy/policy.module.js';
import { RulesModule } from '../rules/rules.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { GameRulesService } from './game-rules.service.js';
import { GuestSeatsService } from './guest-seats.service.js';
import { HoldersService } from './holders.service.js';
import { MatchEntryService } from './match-entry.service.js';
import { MatchStore } from './match-store.service.js';
import { MatchUpkeepService } from './match-upkeep.service.js';
import { MatchesController } from './matches.controller.js';
import { MatchesReadModel } from './matches.read-model.js';
import { MatchesService } from './matches.service.js';
import { BotRunsService } from './rule-runs/bot-runs.service.js';
import { ReplaysService } from './rule-runs/replays.service.js';
import { RuleRunsTools } from './rule-runs/rule-runs.tools.js';
import { RulesFaultsService } from './rules-faults.service.js';
import { SeatingService } from './seating.service.js';
import { YourTurnService } from './your-turn.service.js';

/** Turn-based matches that a Game's rules run, and bots that test those rules. */
@Module({
  imports: [
    AchievementsModule,
    GameSdkModule,
    LeaderboardsModule,
    PlaysModule,
    PolicyModule,
    RulesModule,
    VersionsModule,
  ],
  controllers: [MatchesController],
  providers: [
    BotRunsService,
    GameRulesService,
    GuestSeatsService,
    HoldersService,
    MatchEntryService,
    MatchesReadModel,
    MatchesService,
    MatchStore,
    MatchUpkeepService,
    ReplaysService,
    RuleRunsTools,
    RulesFaultsService,
    SeatingService,
    YourTurnService,
  ],
  exports: [HoldersService, MatchEntryService, YourTurnService],
})
export class MatchesModule {}
