import { Body, Controller, Get, Param, Post, Query, Res } from '@nestjs/common';
import { IsIn } from 'class-validator';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { AccountsService } from '../../modules/accounts/accounts.service.js';
import { ShowcasesService } from '../../modules/achievements/showcases.service.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { CatalogueService } from '../../modules/catalogue/catalogue.service.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { sendPage } from '../layout/send-page.js';
import { PageErrors } from '../page.errors.js';
import { PageQuery } from '../parts/page.query.js';
import { ProfilePage, ShowcasePage } from './profile.page.js';
import { SHOWCASE_FORM } from './showcase.js';

const UNLOCKS_SHOWN = 6;

class ShowcaseForm {
  @IsIn(['shown', 'hidden'], { message: 'Choose whether to show or hide your achievements.' })
  visibility!: string;
}

@Controller()
export class ProfileController {
  constructor(
    private readonly accounts: AccountsService,
    private readonly catalogue: CatalogueService,
    private readonly showcases: ShowcasesService,
  ) {}

  @Get('u/:username')
  @Allow('anyone')
  async profile(
    @Param('username') username: string,
    @Query() query: PageQuery,
    @CurrentAccount() account: Account | null,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const person = await this.personNamed(username);
    const page = await this.catalogue.list({ sort: 'new', ownerId: person.id }, query.page);
    const showcase = await this.showcases.of(person.id, account?.id ?? null, 1, UNLOCKS_SHOWN);
    sendPage(
      reply,
      <ProfilePage account={account} person={person} page={page} showcase={showcase} />,
    );
  }

  @Get('u/:username/achievements')
  @Allow('anyone')
  async achievements(
    @Param('username') username: string,
    @Query() query: PageQuery,
    @CurrentAccount() account: Account | null,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const person = await this.personNamed(username);
    const showcase = await this.showcases.of(person.id, account?.id ?? null, query.page);
    sendPage(reply, <ShowcasePage account={account} person={person} showcase={showcase} />);
  }

  @Post(SHOWCASE_FORM)
  @Allow('signed-in')
  async setVisibility(
    @Body() { visibility }: ShowcaseForm,
    @CurrentAccount() account: Account,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.showcases.setHidden(account.id, visibility === 'hidden');
    void reply.redirect(`/u/${account.username}#achievements`, 303);
  }

  private async personNamed(username: string): Promise<Account> {
    const person = await this.accounts.findByUsername(username);
    if (!person || person.suspendedAt) throw PageErrors.unknownProfile();
    return person;
  }
}
