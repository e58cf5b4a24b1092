import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { GamesModule } from '../games/games.module.js';
import { AccessService } from './access.service.js';
import { AccessTools } from './access.tools.js';

@Module({
  imports: [AccountsModule, GamesModule],
  providers: [AccessService, AccessTools],
  exports: [AccessService],
})
export class AccessModule {}
