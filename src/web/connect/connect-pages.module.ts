import { Module } from '@nestjs/common';
import { AuthModule } from '../../modules/auth/auth.module.js';
import { SandboxesModule } from '../../modules/sandboxes/sandboxes.module.js';
import { ClaimController } from './claim.controller.js';
import { ConsentController } from './consent.controller.js';
import { TokensController } from './tokens.controller.js';

/** The pages on which a person lets an agent act for them. */
@Module({
  imports: [AuthModule, SandboxesModule],
  controllers: [ClaimController, ConsentController, TokensController],
})
export class ConnectPagesModule {}
