import { Module } from '@nestjs/common';
import { AccountsModule } from '../../modules/accounts/accounts.module.js';
import { AchievementsModule } from '../../modules/achievements/achievements.module.js';
import { CatalogueModule } from '../../modules/catalogue/catalogue.module.js';
import { ImagesModule } from '../../modules/images/images.module.js';
import { MatchesModule } from '../../modules/matches/matches.module.js';
import { PlaysModule } from '../../modules/plays/plays.module.js';
import { PolicyModule } from '../../modules/policy/policy.module.js';
import { ReportsModule } from '../../modules/reports/reports.module.js';
import { ArcadeController } from './arcade.controller.js';
import { PlayedController } from './played.controller.js';
import { PlayerController } from './player.controller.js';
import { ProfileController } from './profile.controller.js';
import { SitemapController } from './sitemap.controller.js';
import { Sitemap } from './sitemap.js';

@Module({
  imports: [
    AccountsModule,
    AchievementsModule,
    CatalogueModule,
    ImagesModule,
    MatchesModule,
    PlaysModule,
    PolicyModule,
    ReportsModule,
  ],
  controllers: [
    ArcadeController,
    PlayedController,
    PlayerController,
    ProfileController,
    SitemapController,
  ],
  providers: [Sitemap],
})
export class ArcadePagesModule {}
