import { Injectable, Logger } from '@nestjs/common';
import type Stripe from 'stripe';
import { LessThan, Not } from 'typeorm';
import { Clock, DAY, HOUR, MINUTE } from '../../../platform/clock.js';
import { Settings } from '../../../platform/config/settings.js';
import { Database } from '../../../platform/database/database.js';
import { AppError } from '../../../platform/errors.js';
import { hashSecret } from '../../../platform/secrets.js';
import { StripeClient } from '../stripe/stripe-client.js';
import { PayoutAccount } from './payout-account.entity.js';

/** What Stripe must be told before its own form can begin. */
export interface Applicant {
  country: string;
  email: string;
}

@Injectable()
export class PayoutAccountsService {
  private readonly logger = new Logger(PayoutAccountsService.name);

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly stripe: StripeClient,
  ) {}

  find(accountId: string): Promise<PayoutAccount | null> {
    return this.accounts.findOneBy({ accountId });
  }

  /** Asks Stripe first, since a webhook can be late. If Stripe is down, the stored state stands. */
  async refreshed(accountId: string): Promise<PayoutAccount | null> {
    const account = await this.find(accountId);
    if (!account || !this.settings.takesPayments) return account;
    await this.follow(account.stripeAccountId).catch((error: unknown) => {
      this.logger.warn(`Cannot read ${account.stripeAccountId}: ${(error as Error).message}`);
    });
    return this.find(accountId);
  }

  /** Sparing, since Stripe rations reads and some Creators never finish onboarding. */
  async refreshStale(): Promise<void> {
    const before = (age: number) => LessThan(this.clock.fromNow(-age));
    const stale = await this.accounts.find({
      where: [{ state: Not('active'), checkedAt: before(HOUR) }, { checkedAt: before(DAY) }],
      order: { checkedAt: 'ASC' },
      take: 100,
    });
    const timeout = AbortSignal.timeout(MINUTE);
    for (const { accountId } of stale) {
      if (timeout.aborted) return;
      await this.refreshed(accountId);
      await this.accounts.update(accountId, { checkedAt: this.clock.now() });
    }
  }

  async follow(stripeAccountId: string): Promise<void> {
    const { state, reading } = await this.stripe.read(async (api) => ({
      state: await api.accounts.retrieve(stripeAccountId).then(stateOf, (error: unknown) => {
        if (this.stripe.refusalIn(error) === undefined) throw error;
        return 'disconnected' as const;
      }),
    }));
    await this.accounts.update({ stripeAccountId, reading: LessThan(reading) }, { state, reading });
  }

  /** Makes a Stripe account, unless the Creator has one that is still connected. */
  async open(accountId: string, applicant: Applicant): Promise<void> {
    const before = await this.find(accountId);
    if (before && before.state !== 'disconnected') return;
    const attempt = hashSecret(JSON.stringify([accountId, applicant, before?.stripeAccountId]));
    const { id: stripeAccountId } = await this.createAtStripe(accountId, applicant, attempt);
    const row = {
      accountId,
      stripeAccountId,
      state: 'onboarding',
      reading: 0,
      checkedAt: this.clock.now(),
    } as const;
    // Of two at once, the first stays: its onboarding may have begun.
    await (before
      ? this.accounts.update({ accountId, stripeAccountId: before.stripeAccountId }, row)
      : this.database.insertIfAbsent(PayoutAccount, row));
  }

  /** A link to Stripe's form. It works once, so show it only to the signed-in Creator. */
  async onboardingUrl(accountId: string): Promise<string> {
    const account = await this.refreshed(accountId);
    const page = `${this.settings.PUBLIC_URL}/app/earnings`;
    if (!account || account.state === 'disconnected') {
      throw new AppError('not_found', `You have no payout account yet. Start one at ${page}.`);
    }
    const link = await this.stripe.api.v2.core.accountLinks.create({
      account: account.stripeAccountId,
      use_case: {
        type: 'account_onboarding',
        account_onboarding: { return_url: page, refresh_url: `${page}/onboarding` },
      },
    });
    return link.url;
  }

  private async createAtStripe(accountId: string, { country, email }: Applicant, attempt: string) {
    try {
      return await this.stripe.api.v2.core.accounts.create(
        {
          contact_email: email,
          identity: { country: country.toLowerCase() },
          configuration: { merchant: { capabilities: { card_payments: { requested: true } } } },
          // The Creator deals with Stripe, so that their losses never fall on the operator.
          dashboard: 'full',
          defaults: { responsibilities: { fees_collector: 'stripe', losses_collector: 'stripe' } },
          metadata: { miradock_account: accountId },
        },
        { idempotencyKey: `account-${attempt}` },
      );
    } catch (error) {
      const reason = this.stripe.refusalIn(error);
      if (reason === undefined) throw error;
      throw new AppError('validation_error', `Stripe would not open the account: ${reason}`);
    }
  }

  private get accounts() {
    return this.database.repository(PayoutAccount);
  }
}

function stateOf(account: Stripe.Account): PayoutAccount['state'] {
  if (account.charges_enabled && account.payouts_enabled) return 'active';
  return account.details_submitted ? 'restricted' : 'onboarding';
}
