import { Module } from '@nestjs/common';
import { GameSdkModule } from '../../modules/game-sdk/game-sdk.module.js';
import { ImagesModule } from '../../modules/images/images.module.js';
import { PlaysModule } from '../../modules/plays/plays.module.js';
import { StoreModule } from '../../modules/store/store.module.js';
import { GameDocumentController } from './game-document.controller.js';
import { PlayController } from './play.controller.js';

@Module({
  imports: [GameSdkModule, ImagesModule, PlaysModule, StoreModule],
  controllers: [GameDocumentController, PlayController],
})
export class PlayPagesModule {}
