import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { AppError } from '../../platform/errors.js';
import { quote } from '../../platform/text.js';
import type { Account } from '../accounts/account.entity.js';
import { AccountsService } from '../accounts/accounts.service.js';
import { GamesService } from '../games/games.service.js';
import { AuditService } from './audit.service.js';
import type { Moderator } from './audit.service.js';

/** A null reason lifts a suspension. Doing either twice changes nothing. */
@Injectable()
export class SuspensionsService {
  constructor(
    private readonly database: Database,
    private readonly accounts: AccountsService,
    private readonly games: GamesService,
    private readonly audit: AuditService,
  ) {}

  /** `address` is a slug or a play URL. */
  setForGame(moderator: Moderator, address: string, reason: string | null): Promise<void> {
    const slug = (/\/play\/([^/?#]*)/.exec(address)?.[1] ?? address).trim().toLowerCase();
    return this.database.transaction(async () => {
      const found = await this.games.findByAddress(slug);
      const game = found && (await this.games.lock(found.id));
      if (!game)
        throw new AppError('not_found', `No Game has the slug ${quote(slug)}. Paste its play URL.`);
      if ((game.status === 'suspended') === (reason !== null)) return;
      await this.games.setSuspension(game, reason);
      await this.audit.record(
        moderator,
        `${verb(reason)} the Game`,
        { id: game.id, name: game.slug },
        reason,
      );
    });
  }

  setForAccount(moderator: Moderator, username: string, reason: string | null): Promise<Account> {
    return this.database.transaction(async () => {
      const account = await this.accounts.requireByUsername(username);
      const { id } = account;
      if (moderator !== 'operator' && moderator.id === id) {
        throw new AppError(
          'validation_error',
          'That is your own account. Another admin can suspend it.',
        );
      }
      if ((account.suspendedAt !== null) === (reason !== null)) return account;
      await this.accounts.setSuspended(id, reason !== null);
      await this.audit.record(
        moderator,
        `${verb(reason)} the account`,
        { id, name: `@${account.username}` },
        reason,
      );
      return account;
    });
  }
}

const verb = (reason: string | null) => (reason === null ? 'restored' : 'suspended');
