import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { AccountsModule } from '../accounts/accounts.module.js';
import { GamesModule } from '../games/games.module.js';
import { IssuesService } from './issues.service.js';
import { IssuesTools } from './issues.tools.js';

@Module({
  imports: [AccessModule, AccountsModule, GamesModule],
  providers: [IssuesService, IssuesTools],
  exports: [IssuesService],
})
export class IssuesModule {}
