import { Body, Controller, Get, Param, Post, Query, Res } from '@nestjs/common';
import { Type } from 'class-transformer';
import { IsInt, IsOptional, IsString } from 'class-validator';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { PlayPagesService } from '../../modules/plays/access/play-pages.service.js';
import { GameLinksService } from '../../modules/plays/game-links.service.js';
import { CheckoutService } from '../../modules/store/ledger/checkout.service.js';
import type { Order } from '../../modules/store/ledger/checkout.service.js';
import { PurchasesService } from '../../modules/store/ledger/purchases.service.js';
import { AppError } from '../../platform/errors.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { assetUrl } from '../asset-urls.js';
import { Layout } from '../layout/layout.js';
import { sendAway } from '../layout/send-away.js';
import { sendPage } from '../layout/send-page.js';
import { SmallPage } from '../layout/small-page.js';
import { passedOnIn } from '../play/page-paths.js';
import { NewPricePage } from './new-price.page.js';

class OrderForm implements Order {
  @IsString()
  sku!: string;

  @Type(() => Number)
  @IsInt()
  priceCents!: number;
}

class ReturnQuery {
  @IsOptional()
  @IsString()
  purchase?: string;
}

/** The pages that a buyer sees before and after Stripe's checkout. */
@Controller()
export class CheckoutController {
  constructor(
    private readonly playPages: PlayPagesService,
    private readonly links: GameLinksService,
    private readonly checkout: CheckoutService,
    private readonly purchases: PurchasesService,
  ) {}

  /** Handles the paywall's Buy button. */
  @Post('play/:slug/checkout')
  @Allow('signed-in')
  async buyAccess(
    @Param('slug') slug: string,
    @Body() order: OrderForm,
    @CurrentAccount() account: Account,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const passedOn = passedOnIn(reply.request.url);
    const opened = await this.playPages.openPage({ slug, account });
    if (!('forSale' in opened)) {
      void reply.redirect(playPath(slug) + passedOn, 303);
      return;
    }
    const playUrl = this.links.playUrl(opened.forSale.game);
    const urls = (id: string) => ({
      paid: `${playUrl}/checkout/${id}${passedOn}`,
      left: playUrl + passedOn,
    });
    try {
      const { url } = await this.checkout.begin(opened.forSale, account.id, order, urls);
      sendAway(reply, account, 'the checkout', url);
    } catch (error) {
      if (!(error instanceof AppError) || error.reason !== 'priceChanged') throw error;
      const { priceCents } = error.values as Pick<Order, 'priceCents'>;
      sendPage(
        reply.status(422),
        <NewPricePage
          account={account}
          playPath={playPath(slug)}
          passedOn={passedOn}
          order={{ sku: order.sku, priceCents }}
          message={error.messageForPeople}
        />,
      );
    }
  }

  @Get('play/:slug/checkout/:id')
  @Allow('signed-in')
  async awaitPayment(
    @Param('slug') slug: string,
    @Param('id') id: string,
    @CurrentAccount() account: Account,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.purchases.checkOnReturn(id, account.id);
    const status = await this.purchases.statusOf(id, account.id);
    if ((await this.purchases.find(id, account.id))?.state === 'undelivered') {
      sendPage(
        reply,
        <SmallPage title="Your payment is being refunded" account={account}>
          <p>
            The Game was taken down, or closed to you, before your payment arrived. The whole amount
            goes back the way that you paid.
          </p>
          <a class="button" href="/app/purchases">
            See your purchases
          </a>
        </SmallPage>,
      );
      return;
    }
    if (status === 'paid' || status === 'cancelled') {
      void reply.redirect(playPath(slug) + passedOnIn(reply.request.url), 303);
      return;
    }
    sendPage(
      reply,
      <Layout title="Waiting for your payment" account={account}>
        <main class="page narrow centred">
          <h1>Waiting for your payment</h1>
          <p>
            The Game opens as soon as it clears. A bank transfer can take days, so you can also
            leave, and find it later among <a href="/app/purchases">your purchases</a>.
          </p>
        </main>
      </Layout>,
      { refresh: status === 'open' ? '5' : '60' },
    );
  }

  /** Where a checkout that opened beside a running Game ends. That Game's page does the rest. */
  @Get('checkout/closed')
  @Allow('anyone')
  async closeTab(
    @Query() { purchase }: ReturnQuery,
    @CurrentAccount() account: Account | null,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    if (account && purchase) await this.purchases.checkOnReturn(purchase, account.id);
    sendPage(
      reply,
      <Layout
        title="Back to the Game"
        account={account}
        head={<script src={assetUrl('close-tab.js')} />}
      >
        <main class="page narrow centred">
          <h1>Back to the Game</h1>
          <p>You can close this tab. The Game is waiting in the one you came from.</p>
        </main>
      </Layout>,
    );
  }
}

const playPath = (slug: string) => `/play/${encodeURIComponent(slug)}`;
