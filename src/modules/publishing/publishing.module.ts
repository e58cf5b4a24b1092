import { Module } from '@nestjs/common';
import { CompressionModule } from '../../platform/blobs/blobs.module.js';
import { AccountsModule } from '../accounts/accounts.module.js';
import { GameSdkModule } from '../game-sdk/game-sdk.module.js';
import { GamesModule } from '../games/games.module.js';
import { ImagesModule } from '../images/images.module.js';
import { PlaysModule } from '../plays/plays.module.js';
import { PolicyModule } from '../policy/policy.module.js';
import { ReviewModule } from '../review/review.module.js';
import { StoreModule } from '../store/store.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { BuildsService } from './builds.service.js';
import { ChosenCoverService } from './chosen-cover.service.js';
import { EditingService } from './editing.service.js';
import { HtmlQuotasService } from './html-quotas.service.js';
import { OutcomesService } from './outcomes.service.js';
import { PublishingService } from './publishing.service.js';
import { PublishingTools } from './publishing.tools.js';
import { ReleaseNotesService } from './release-notes.service.js';
import { ReleasingService } from './releasing.service.js';
import { SandboxRulesService } from './sandbox-rules.service.js';
import { StorageQuotaService } from './storage-quota.service.js';
import { StorageUsageReadModel } from './storage-usage.read-model.js';
import { WriteResults } from './write-results.js';

/** Creating, updating, staging and releasing a Game, within its owner's quotas. */
@Module({
  imports: [
    AccountsModule,
    CompressionModule,
    GameSdkModule,
    GamesModule,
    ImagesModule,
    PlaysModule,
    PolicyModule,
    ReviewModule,
    StoreModule,
    VersionsModule,
  ],
  providers: [
    BuildsService,
    ChosenCoverService,
    EditingService,
    HtmlQuotasService,
    OutcomesService,
    PublishingService,
    PublishingTools,
    ReleaseNotesService,
    ReleasingService,
    SandboxRulesService,
    StorageQuotaService,
    StorageUsageReadModel,
    WriteResults,
  ],
  exports: [
    EditingService,
    HtmlQuotasService,
    PublishingService,
    ReleaseNotesService,
    ReleasingService,
    SandboxRulesService,
    WriteResults,
  ],
})
export class PublishingModule {}
