import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import type { Game } from '../../modules/games/game.entity.js';
import { GamesService } from '../../modules/games/games.service.js';
import type { Purchase } from '../../modules/store/ledger/purchase.entity.js';
import { PurchasesService } from '../../modules/store/ledger/purchases.service.js';
import { formatCents } from '../../modules/store/money.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { Layout } from '../layout/layout.js';
import { sendPage } from '../layout/send-page.js';
import { Time } from '../layout/time.js';

const MOST_SHOWN = 500;

@Controller('app/purchases')
@Allow('signed-in')
export class PurchasesController {
  constructor(
    private readonly games: GamesService,
    private readonly purchases: PurchasesService,
  ) {}

  @Get()
  async list(@CurrentAccount() account: Account, @Res() reply: FastifyReply): Promise<void> {
    const purchases = await this.purchases.latestOf(account.id, MOST_SHOWN);
    const games = await this.games.byId(purchases.map(({ gameId }) => gameId));
    sendPage(
      reply,
      <Layout title="Purchases" account={account}>
        <main class="page stack">
          <h1>Purchases</h1>
          {purchases.length === 0 ? (
            <p class="muted">What you buy in Games, and your tips, will be listed here.</p>
          ) : (
            <ul class="card rows">
              {purchases.map((purchase) => (
                <PurchaseRow purchase={purchase} game={games.get(purchase.gameId) as Game} />
              ))}
            </ul>
          )}
          {purchases.length === MOST_SHOWN && <small>These are the latest {MOST_SHOWN}.</small>}
        </main>
      </Layout>,
    );
  }
}

function noteOn({ state, spendKey, refundedCents }: Purchase): string | undefined {
  if (state === 'duplicate')
    return refundedCents > 0 ? 'paid twice, refunded' : 'paid twice, to be refunded';
  if (state !== 'paid') return state;
  if (refundedCents > 0) return `${formatCents(refundedCents)} refunded`;
  return spendKey ? 'used' : undefined;
}

function PurchaseRow({ purchase, game }: { purchase: Purchase; game: Game }) {
  const note = noteOn(purchase);
  return (
    <li>
      <div>
        <strong>
          <bdi>{purchase.name}</bdi>
        </strong>{' '}
        {note && <span class="badge">{note}</span>}
        <small>
          <a href={`/play/${game.slug}`}>
            <bdi>{game.title}</bdi>
          </a>{' '}
          · <Time at={purchase.createdAt} />
        </small>
      </div>
      <strong>{formatCents(purchase.amountCents)}</strong>
    </li>
  );
}
