import { Module } from '@nestjs/common';
import { CatalogueModule } from '../../modules/catalogue/catalogue.module.js';
import { GameSdkModule } from '../../modules/game-sdk/game-sdk.module.js';
import { ImagesModule } from '../../modules/images/images.module.js';
import { MatchesModule } from '../../modules/matches/matches.module.js';
import { PlaysModule } from '../../modules/plays/plays.module.js';
import { PolicyModule } from '../../modules/policy/policy.module.js';
import { StoreModule } from '../../modules/store/store.module.js';
import { VersionsModule } from '../../modules/versions/versions.module.js';
import { EmbedCardSender } from './embed/card-sender.js';
import { OembedController } from './embed/oembed.controller.js';
import { DerivedSender } from './frame/derived-sender.js';
import { FileSender } from './frame/file-sender.js';
import { FrameController } from './frame/frame.controller.js';
import { PageSender } from './frame/page-sender.js';
import { RelinkedSender } from './frame/relinked-sender.js';
import { PlayController } from './play.controller.js';

@Module({
  imports: [
    CatalogueModule,
    MatchesModule,
    GameSdkModule,
    ImagesModule,
    PlaysModule,
    PolicyModule,
    StoreModule,
    VersionsModule,
  ],
  controllers: [FrameController, OembedController, PlayController],
  providers: [DerivedSender, RelinkedSender, FileSender, PageSender, EmbedCardSender],
})
export class PlayPagesModule {}
