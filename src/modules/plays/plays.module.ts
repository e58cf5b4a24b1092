import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { AuthModule } from '../auth/auth.module.js';
import { GamesModule } from '../games/games.module.js';
import { VersionsModule } from '../versions/versions.module.js';
import { AdmissionService } from './admission.service.js';
import { GameLinksService } from './game-links.service.js';

@Module({
  imports: [AccountsModule, AuthModule, GamesModule, VersionsModule],
  providers: [AdmissionService, GameLinksService],
  exports: [AdmissionService, GameLinksService],
})
export class PlaysModule {}
