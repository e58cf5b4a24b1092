import { Controller, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { EditorsService } from '../../modules/editors/editors.service.js';
import { personOf } from '../../platform/actor.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { withOutcome } from '../parts/notices.js';
import { gamePath } from './game-app.js';

@Controller('app/invitations/:gameId')
@Allow('signed-in')
export class InvitationsController {
  constructor(private readonly editors: EditorsService) {}

  @Post('accept')
  async accept(
    @Param('gameId') gameId: string,
    @CurrentAccount() account: Account,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.editors.accept(personOf(account), gameId);
    void reply.redirect(withOutcome(gamePath({ id: gameId }), 'accepted'), 303);
  }

  @Post('decline')
  async decline(
    @Param('gameId') gameId: string,
    @CurrentAccount() account: Account,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.editors.decline(personOf(account), gameId);
    void reply.redirect(withOutcome('/app', 'removed'), 303);
  }
}
