import { Module } from '@nestjs/common';
import { GameSdkModule } from '../../game-sdk/game-sdk.module.js';
import { GamesModule } from '../../games/games.module.js';
import { ImagesModule } from '../../images/images.module.js';
import { VersionsModule } from '../../versions/versions.module.js';
import { PlaytestModule } from '../playtest.module.js';
import { BrowsersService } from './browsers.service.js';
import { CoversService } from './covers.service.js';
import { PlaytestsProcessor } from './playtests.processor.js';

@Module({
  imports: [GameSdkModule, GamesModule, ImagesModule, PlaytestModule, VersionsModule],
  providers: [BrowsersService, CoversService, PlaytestsProcessor],
})
export class PlaytestWorkerModule {}
