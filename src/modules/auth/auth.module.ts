import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { CallerAuthenticator } from '../../mcp/caller.js';
import { AccountsModule } from '../accounts/accounts.module.js';
import { PasswordsService } from './passwords/passwords.service.js';
import { RouteAccessGuard } from './route-access.guard.js';
import { SignInsService } from './sign-ins/sign-ins.service.js';
import { TokenAuthenticator } from './tokens/token-authenticator.js';
import { TokensService } from './tokens/tokens.service.js';

@Module({
  imports: [AccountsModule],
  providers: [
    PasswordsService,
    SignInsService,
    TokensService,
    { provide: CallerAuthenticator, useClass: TokenAuthenticator },
    { provide: APP_GUARD, useClass: RouteAccessGuard },
  ],
  exports: [PasswordsService, SignInsService, TokensService, CallerAuthenticator],
})
export class AuthModule {}
