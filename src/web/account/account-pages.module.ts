import { Module } from '@nestjs/common';
import { AccountsModule } from '../../modules/accounts/accounts.module.js';
import { AuthModule } from '../../modules/auth/auth.module.js';
import { DeletionModule } from '../../modules/deletion/deletion.module.js';
import { GamesModule } from '../../modules/games/games.module.js';
import { MatchesModule } from '../../modules/matches/matches.module.js';
import { PolicyModule } from '../../modules/policy/policy.module.js';
import { SavesModule } from '../../modules/saves/saves.module.js';
import { AccountController } from './account.controller.js';
import { RecoveryController } from './recovery.controller.js';
import { AccountSavesController } from './saves.controller.js';
import { SignInController } from './sign-in.controller.js';

@Module({
  imports: [
    MatchesModule,
    AccountsModule,
    AuthModule,
    GamesModule,
    DeletionModule,
    PolicyModule,
    SavesModule,
  ],
  controllers: [AccountController, AccountSavesController, RecoveryController, SignInController],
})
export class AccountPagesModule {}
