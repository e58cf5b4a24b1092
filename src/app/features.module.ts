import { Module } from '@nestjs/common';
import { AchievementsModule } from '../modules/achievements/achievements.module.js';
import { AuthModule } from '../modules/auth/auth.module.js';
import { CatalogueModule } from '../modules/catalogue/catalogue.module.js';
import { DeletionModule } from '../modules/deletion/deletion.module.js';
import { EditorsModule } from '../modules/editors/editors.module.js';
import { FormsModule } from '../modules/forms/forms.module.js';
import { GameSdkModule } from '../modules/game-sdk/game-sdk.module.js';
import { GuidesModule } from '../modules/guides/guides.module.js';
import { ImagesModule } from '../modules/images/images.module.js';
import { InsightsModule } from '../modules/insights/insights.module.js';
import { IssuesModule } from '../modules/issues/issues.module.js';
import { LeaderboardsModule } from '../modules/leaderboards/leaderboards.module.js';
import { MatchesModule } from '../modules/matches/matches.module.js';
import { OverviewModule } from '../modules/overview/overview.module.js';
import { PlayerStoreModule } from '../modules/player-store/player-store.module.js';
import { PlaytestModule } from '../modules/playtest/playtest.module.js';
import { PublishingModule } from '../modules/publishing/publishing.module.js';
import { ReportsModule } from '../modules/reports/reports.module.js';
import { RoomsModule } from '../modules/rooms/rooms.module.js';
import { SandboxesModule } from '../modules/sandboxes/sandboxes.module.js';
import { SavesModule } from '../modules/saves/saves.module.js';
import { SharingModule } from '../modules/sharing/sharing.module.js';
import { ShowModule } from '../modules/show/show.module.js';
import { UploadsModule } from '../modules/uploads/uploads.module.js';

/** Both roles load every feature: the API finds their tools, and the worker their scheduled jobs. */
@Module({
  imports: [
    AchievementsModule,
    AuthModule,
    CatalogueModule,
    DeletionModule,
    EditorsModule,
    FormsModule,
    GameSdkModule,
    GuidesModule,
    ImagesModule,
    InsightsModule,
    IssuesModule,
    LeaderboardsModule,
    MatchesModule,
    OverviewModule,
    PlaytestModule,
    PublishingModule,
    ReportsModule,
    RoomsModule,
    SandboxesModule,
    SavesModule,
    SharingModule,
    ShowModule,
    PlayerStoreModule,
    UploadsModule,
  ],
})
export class FeaturesModule {}
