import { Module } from '@nestjs/common';
import { GameSdkModule } from '../../modules/game-sdk/game-sdk.module.js';
import { PlaysModule } from '../../modules/plays/plays.module.js';
import { GameDocumentController } from './game-document.controller.js';
import { PlayController } from './play.controller.js';

@Module({
  imports: [GameSdkModule, PlaysModule],
  controllers: [GameDocumentController, PlayController],
})
export class PlayPagesModule {}
