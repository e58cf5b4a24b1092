import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { AppError } from '../../platform/errors.js';
import type { Account } from '../accounts/account.entity.js';
import type { Game } from '../games/game.entity.js';

/** The play page turns it into an offer. */
export class NotBought extends AppError {
  constructor(readonly game: Game) {
    super('forbidden', 'This Game is for its buyers only. Open its play page to buy it.');
  }
}

@Injectable()
export class PaywallService {
  constructor(private readonly database: Database) {}

  /** The wall stays up while payments are down, as taking it down would give the Game away. */
  async enforce(game: Game, account: Account | null): Promise<void> {
    const [wall] = await this.database.query<{ isBuyer: boolean }>(
      `SELECT EXISTS (SELECT FROM purchases
         WHERE buyer_id = $2 AND game_id = $1 AND kind = 'access' AND state = 'paid') AS "isBuyer"
       FROM monetizations WHERE game_id = $1 AND shop
         AND EXISTS (SELECT FROM skus WHERE game_id = $1 AND kind = 'access' AND state = 'active')`,
      [game.id, account?.id],
    );
    if (!wall || wall.isBuyer || account?.isAdmin || account?.id === game.ownerId) return;
    throw new NotBought(game);
  }
}
