import { Module } from '@nestjs/common';
import { GamesModule } from '../games/games.module.js';
import { CheckoutService } from './ledger/checkout.service.js';
import { EarningsService } from './ledger/earnings.service.js';
import { EntitlementsService } from './ledger/entitlements.service.js';
import { LedgerService } from './ledger/ledger.service.js';
import { PurchasesService } from './ledger/purchases.service.js';
import { ReconciliationService } from './ledger/reconciliation.service.js';
import { PayoutAccountsService } from './payouts/payout-accounts.service.js';
import { PaywallService } from './paywall.service.js';
import { MonetizationService } from './skus/monetization.service.js';
import { SkusService } from './skus/skus.service.js';
import { StoreTools } from './store.tools.js';
import { StripeClient, stripeProvider } from './stripe/stripe-client.js';
import { WebhooksController } from './stripe/webhooks.controller.js';

const SHARED = [
  CheckoutService,
  EarningsService,
  EntitlementsService,
  MonetizationService,
  PayoutAccountsService,
  PaywallService,
  PurchasesService,
  SkusService,
];

@Module({
  imports: [GamesModule],
  controllers: [WebhooksController],
  providers: [
    ...SHARED,
    LedgerService,
    ReconciliationService,
    StoreTools,
    StripeClient,
    stripeProvider,
  ],
  exports: SHARED,
})
export class StoreModule {}
