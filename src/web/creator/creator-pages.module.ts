import { Module } from '@nestjs/common';
import { AccessModule } from '../../modules/access/access.module.js';
import { DeletionModule } from '../../modules/deletion/deletion.module.js';
import { EditorsModule } from '../../modules/editors/editors.module.js';
import { GamesModule } from '../../modules/games/games.module.js';
import { ImagesModule } from '../../modules/images/images.module.js';
import { InsightsModule } from '../../modules/insights/insights.module.js';
import { LeaderboardsModule } from '../../modules/leaderboards/leaderboards.module.js';
import { PlaysModule } from '../../modules/plays/plays.module.js';
import { PolicyModule } from '../../modules/policy/policy.module.js';
import { PublishingModule } from '../../modules/publishing/publishing.module.js';
import { ReportsModule } from '../../modules/reports/reports.module.js';
import { ReviewModule } from '../../modules/review/review.module.js';
import { SharingModule } from '../../modules/sharing/sharing.module.js';
import { StoreModule } from '../../modules/store/store.module.js';
import { UploadsModule } from '../../modules/uploads/uploads.module.js';
import { VersionsModule } from '../../modules/versions/versions.module.js';
import { GameCoverController } from './cover.controller.js';
import { InvitationsController } from './invitations.controller.js';
import { GameBoardsController } from './leaderboards.controller.js';
import { MembersController } from './members.controller.js';
import { MyGamesController } from './my-games.controller.js';
import { NewGameController } from './new-game.controller.js';
import { GameOverviewController } from './overview.controller.js';
import { GameReportsController } from './reports.controller.js';
import { GameSettingsController } from './settings.controller.js';
import { SharingController } from './sharing.controller.js';
import { VersionsController } from './versions.controller.js';

@Module({
  imports: [
    AccessModule,
    DeletionModule,
    EditorsModule,
    GamesModule,
    ImagesModule,
    InsightsModule,
    LeaderboardsModule,
    PlaysModule,
    PolicyModule,
    PublishingModule,
    ReportsModule,
    ReviewModule,
    SharingModule,
    StoreModule,
    UploadsModule,
    VersionsModule,
  ],
  controllers: [
    GameBoardsController,
    GameCoverController,
    GameOverviewController,
    GameReportsController,
    GameSettingsController,
    InvitationsController,
    MembersController,
    MyGamesController,
    NewGameController,
    SharingController,
    VersionsController,
  ],
})
export class CreatorPagesModule {}
