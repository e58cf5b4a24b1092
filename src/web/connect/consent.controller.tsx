import { Body, Controller, Get, Param, Post, Req, Res } from '@nestjs/common';
import { IsIn } from 'class-validator';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { CONSENT_ANSWERS, ConsentService } from '../../modules/auth/oauth/consent.service.js';
import type { ConsentAnswer } from '../../modules/auth/oauth/consent.service.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { PAGE_POLICY, sendPage } from '../layout/send-page.js';
import { ConsentPage } from './consent.page.js';

class ConsentForm {
  @IsIn(CONSENT_ANSWERS)
  answer!: ConsentAnswer;
}

// Browsers hold a form's redirects to `form-action`, and this one's end at the app.
const POLICY = PAGE_POLICY.replace("form-action 'self'; ", '');

@Controller('oauth/consent/:uid')
@Allow('signed-in')
export class ConsentController {
  constructor(private readonly consents: ConsentService) {}

  @Get()
  async ask(
    @Param('uid') uid: string,
    @CurrentAccount() account: Account,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const asked = await this.consents.describe(request, uid);
    sendPage(reply, <ConsentPage account={account} asked={asked} />, {
      'content-security-policy': POLICY,
    });
  }

  @Post()
  async answer(
    @Param('uid') uid: string,
    @Body() { answer }: ConsentForm,
    @CurrentAccount() account: Account,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    void reply.redirect(await this.consents.answer(request, uid, account.id, answer), 303);
  }
}
