import { Body, Controller, Get, Post, Query, Res, UseGuards } from '@nestjs/common';
import { normalizeIp } from '@nestjs/throttler';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { PasswordsService } from '../../modules/auth/passwords/passwords.service.js';
import { SessionsService } from '../../modules/auth/sessions/sessions.service.js';
import { GamesService } from '../../modules/games/games.service.js';
import { HoldersService } from '../../modules/matches/holders.service.js';
import { readableBy } from '../../modules/policy/rules.read-model.js';
import { personOf } from '../../platform/actor.js';
import { Settings } from '../../platform/config/settings.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { Throttled } from '../../platform/rate-limits/throttled.js';
import { sendPage } from '../layout/send-page.js';
import { SmallPage } from '../layout/small-page.js';
import { CredentialsForm, NextQuery } from './credentials.form.js';
import { CredentialsPage } from './credentials.page.js';
import { localPath } from './local-path.js';
import { waitingFormIn } from '../forms/filled-form.js';
import { RefusedForms } from '../forms/refused-forms.js';

/** Bounds the hashing of passwords. `PasswordsService` has the lower limits on guesses and new accounts. */
const FormLimit = (subject: string) =>
  Throttled({ subject, limit: 'LIMIT_PASSWORD_FORMS_PER_MINUTE', window: 'minute' });

const addressOf = ({ request }: FastifyReply) => normalizeIp(request.ip);

@Controller()
@Allow('anyone')
export class SignInController {
  constructor(
    private readonly settings: Settings,
    private readonly passwords: PasswordsService,
    private readonly sessions: SessionsService,
    private readonly holders: HoldersService,
    private readonly forms: RefusedForms,
    private readonly games: GamesService,
  ) {}

  @Get('login')
  async signInPage(
    @CurrentAccount() account: Account | null,
    @Query() { next }: NextQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    if (account) void reply.redirect(localPath(next) ?? (await this.homeOf(account)), 303);
    else this.showForm(reply, '/login', next);
  }

  @Post('login')
  @UseGuards(FormLimit('Sign-in attempt'))
  async signIn(
    @Body() { username, password }: CredentialsForm,
    @Query() { next }: NextQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.enter(
      reply,
      next,
      await this.passwords.signIn(username, password, addressOf(reply)),
    );
  }

  @Get('signup')
  signUpPage(@Query() { next }: NextQuery, @Res() reply: FastifyReply): void {
    this.passwords.assertSignUpIsOpen();
    this.showForm(reply, '/signup', next);
  }

  @Post('signup')
  @UseGuards(FormLimit('Sign-up attempt'))
  async signUp(
    @Body() { username, password }: CredentialsForm,
    @Query() { next }: NextQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.enter(
      reply,
      next,
      await this.passwords.signUp(username, password, addressOf(reply)),
    );
  }

  @Get('logout')
  @Allow('signed-in')
  signOutPage(@CurrentAccount() account: Account, @Res() reply: FastifyReply): void {
    sendPage(
      reply,
      <SmallPage title="Sign out of this browser?" account={account} action="/logout">
        <button class="button">Sign out</button>
      </SmallPage>,
    );
  }

  @Post('logout')
  async signOut(@Res() reply: FastifyReply): Promise<void> {
    await this.sessions.end(reply);
    void reply.redirect('/', 303);
  }

  private async enter(
    reply: FastifyReply,
    next: string | undefined,
    session: string,
  ): Promise<void> {
    await this.sessions.setCookie(reply, session);
    const account = await this.sessions.accountWith(session);
    await this.holders.ofVisitor(reply, account?.id);
    const waiting = waitingFormIn(reply.request);
    if (waiting && (await this.forms.resume(reply, waiting, this.sessions.cookieFor(session))))
      return;
    void reply.redirect(localPath(next) ?? (await this.homeOf(account)), 303);
  }

  /** My Games for a Creator, and the home page for a player. */
  private async homeOf(account: Account | null): Promise<string> {
    const games = account
      ? await this.games.list(readableBy(personOf(account)), { skip: 0, take: 1 })
      : [];
    return games.length > 0 ? '/app' : '/';
  }

  private showForm(
    reply: FastifyReply,
    path: '/login' | '/signup',
    next: string | undefined,
  ): void {
    sendPage(
      reply,
      <CredentialsPage path={path} next={localPath(next)} signUpIsOpen={this.settings.SIGNUP} />,
    );
  }
}
