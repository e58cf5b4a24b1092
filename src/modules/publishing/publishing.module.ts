import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { GameSdkModule } from '../game-sdk/game-sdk.module.js';
import { GamesModule } from '../games/games.module.js';
import { ImagesModule } from '../images/images.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { ReviewModule } from '../review/review.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { EditingService } from './editing.service.js';
import { HtmlQuotasService } from './html-quotas.service.js';
import { PublishingService } from './publishing.service.js';
import { PublishingTools } from './publishing.tools.js';
import { SandboxRulesService } from './sandbox-rules.service.js';

@Module({
  imports: [
    AccountsModule,
    GameSdkModule,
    GamesModule,
    ImagesModule,
    PlaysModule,
    ReviewModule,
    VersionsModule,
  ],
  providers: [
    EditingService,
    HtmlQuotasService,
    PublishingService,
    PublishingTools,
    SandboxRulesService,
  ],
  exports: [HtmlQuotasService, PublishingService],
})
export class PublishingModule {}
