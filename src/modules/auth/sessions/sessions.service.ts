import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LessThanOrEqual } from 'typeorm';
import { Clock, DAY, SECOND } from '../../../platform/clock.js';
import { Settings } from '../../../platform/config/settings.js';
import { Database } from '../../../platform/database/database.js';
import { assertLocked } from '../../../platform/database/transaction.js';
import { EventBus } from '../../../platform/events/event-bus.js';
import { siteCookie } from '../../../platform/http/site-cookie.js';
import { ScheduledJob } from '../../../platform/queue/scheduled-job.decorator.js';
import { hashSecret, randomSecret } from '../../../platform/secrets.js';
import { Account } from '../../accounts/account.entity.js';
import { SessionEnded } from '../auth.events.js';
import { CredentialsReadModel } from '../credentials.read-model.js';
import { Session } from './session.entity.js';

const LIFETIME = 30 * DAY;

@Injectable()
export class SessionsService {
  private readonly cookie;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly readModel: CredentialsReadModel,
    private readonly events: EventBus,
    settings: Settings,
  ) {
    this.cookie = siteCookie('miradock', settings);
  }

  /**
   * Returns the new session's secret. A change of password ends every session under the account's
   * lock, so the same lock keeps one from being made with the old password.
   */
  async create(accountId: string): Promise<string> {
    assertLocked(Account, accountId);
    const secret = randomSecret();
    await this.sessions.insert({
      secretHash: hashSecret(secret),
      accountId,
      expiresAt: this.clock.fromNow(LIFETIME),
    });
    return secret;
  }

  /** Gives the browser a session, in place of any that it had. */
  async setCookie(reply: FastifyReply, secret: string): Promise<void> {
    await this.deleteCurrent(reply.request);
    reply.setCookie(this.cookie.name, secret, {
      ...this.cookie.options,
      maxAge: LIFETIME / SECOND,
    });
  }

  async end(reply: FastifyReply): Promise<void> {
    await this.deleteCurrent(reply.request);
    reply.clearCookie(this.cookie.name, this.cookie.options);
  }

  async endAll(accountId: string): Promise<void> {
    await this.sessions.delete({ accountId });
    await this.events.emit(SessionEnded, { accountId });
  }

  /** The secret that the browser sent, or '' if it sent none. It may be of an ended session. */
  secretIn(request: FastifyRequest): string {
    return request.cookies[this.cookie.name] ?? '';
  }

  hashIn(request: FastifyRequest): string | undefined {
    const secret = this.secretIn(request);
    return secret ? hashSecret(secret) : undefined;
  }

  /** The secret that the browser will hold once it has this reply, whose headers must be final. */
  secretAfter(reply: FastifyReply): string {
    const lines = [reply.getHeader('set-cookie') ?? []].flat();
    const secrets = lines.map((line) => reply.server.parseCookie(String(line))[this.cookie.name]);
    return secrets.findLast((secret) => secret !== undefined) ?? this.secretIn(reply.request);
  }

  /** The `Cookie` header of a browser with this session. */
  cookieFor(secret: string): string {
    return `${this.cookie.name}=${secret}`;
  }

  accountOf(request: FastifyRequest): Promise<Account | null> {
    return this.accountWith(this.secretIn(request));
  }

  async accountWith(secret: string): Promise<Account | null> {
    const found = secret && (await this.readModel.sessions.load(hashSecret(secret)));
    if (!found) return null;
    const { hash, ...account } = found;
    return account;
  }

  @ScheduledJob('delete-expired-sessions')
  async deleteExpired(): Promise<void> {
    await this.sessions.delete({ expiresAt: LessThanOrEqual(this.clock.now()) });
  }

  private async deleteCurrent(request: FastifyRequest): Promise<void> {
    const secretHash = this.hashIn(request);
    const session = secretHash && (await this.sessions.findOneBy({ secretHash }));
    if (!session) return;
    await this.sessions.delete({ secretHash });
    await this.events.emit(SessionEnded, { accountId: session.accountId });
  }

  private get sessions() {
    return this.database.repository(Session);
  }
}
