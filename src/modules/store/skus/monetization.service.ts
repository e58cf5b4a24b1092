import { Injectable } from '@nestjs/common';
import { Settings } from '../../../platform/config/settings.js';
import { Database } from '../../../platform/database/database.js';
import { AppError } from '../../../platform/errors.js';
import type { GameReference } from '../../games/game-arguments.js';
import type { Game } from '../../games/game.entity.js';
import { OwnershipService } from '../../games/ownership.service.js';
import type { Owner } from '../../games/ownership.service.js';
import { PayoutAccountsService } from '../payouts/payout-accounts.service.js';
import { Monetization } from './monetization.entity.js';
import type { SkuKind } from './sku.entity.js';
import { SkusService } from './skus.service.js';

export type Switches = Pick<Monetization, 'donations' | 'shop'>;

const OFF: Switches = { donations: false, shop: false };

export const sells = (open: Switches, kind: SkuKind) =>
  kind === 'donation' ? open.donations : open.shop;

/** Whether a Game takes money. */
@Injectable()
export class MonetizationService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly ownership: OwnershipService,
    private readonly payouts: PayoutAccountsService,
    private readonly skus: SkusService,
  ) {}

  async set(
    owner: Owner,
    reference: GameReference,
    change: { donations: boolean; shop?: boolean },
  ) {
    const { id: gameId } = await this.ownership.changeable(owner, reference);
    if (change.donations || change.shop) await this.assertCanSell(owner.accountId);
    return this.ownership.change(owner, { gameId }, async () => {
      const shop = change.shop ?? (await this.stored(gameId)).shop;
      const row = { gameId, donations: change.donations, shop };
      await this.database.repository(Monetization).upsert(row, ['gameId']);
      const hasGoods = (await this.skus.active(gameId)).some(({ kind }) => kind !== 'donation');
      const empty = 'The shop is on and has nothing to sell. Add SKUs with set_game_skus.';
      return { ...row, warnings: shop && !hasGoods ? [empty] : [] };
    });
  }

  /** What players can pay for now, which is nothing while the Creator cannot be paid. */
  async openFor({ id, ownerId }: Game): Promise<Switches> {
    const stored = this.settings.takesPayments ? await this.stored(id) : OFF;
    const isWanted = stored.donations || stored.shop;
    return isWanted && (await this.payouts.find(ownerId))?.state === 'active' ? stored : OFF;
  }

  private async stored(gameId: string): Promise<Switches> {
    return (await this.database.repository(Monetization).findOneBy({ gameId })) ?? OFF;
  }

  private async assertCanSell(ownerId: string): Promise<void> {
    if (!this.settings.takesPayments) {
      throw new AppError(
        'validation_error',
        "The store and tips are not open on this server yet; only its operator can open them. Your SKUs and settings are kept for launch, and the Game's testUrl already makes test purchases.",
      );
    }
    if ((await this.payouts.refreshed(ownerId))?.state === 'active') return;
    throw new AppError(
      'validation_error',
      `Payout onboarding is not complete. Ask the account's owner to finish it at ${this.settings.PUBLIC_URL}/app/earnings, then call again. Meanwhile the Game's testUrl makes test purchases.`,
    );
  }
}
