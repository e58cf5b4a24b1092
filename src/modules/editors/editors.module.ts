import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { GamesModule } from '../games/games.module.js';
import { PolicyModule } from '../policy/policy.module.js';
import { EditorsReadModel } from './editors.read-model.js';
import { EditorsService } from './editors.service.js';
import { EditorsTools } from './editors.tools.js';

/** People who edit another's Game, and their invitations. */
@Module({
  imports: [AccountsModule, GamesModule, PolicyModule],
  providers: [EditorsReadModel, EditorsService, EditorsTools],
  exports: [EditorsService],
})
export class EditorsModule {}
