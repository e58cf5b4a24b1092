import { Injectable } from '@nestjs/common';
import { Clock } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import { AppError } from '../../platform/errors.js';
import type { Slice } from '../../platform/paging.js';
import type { Account } from '../accounts/account.entity.js';
import { AccountsService } from '../accounts/accounts.service.js';
import type { GameReference } from '../games/game-arguments.js';
import type { AccessMode, Game } from '../games/game.entity.js';
import { GamesService } from '../games/games.service.js';
import { OwnershipService } from '../games/ownership.service.js';
import type { Owner } from '../games/ownership.service.js';
import { Member } from './member.entity.js';

/** `hidden` means that the person should not learn that the Game exists. */
export type Visibility = 'visible' | 'members-only' | 'hidden';

@Injectable()
export class AccessService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly accounts: AccountsService,
    private readonly games: GamesService,
    private readonly ownership: OwnershipService,
  ) {}

  /** Answers "may this person see it?". A null account is a guest. */
  async visibility(game: Game, account: Account | null): Promise<Visibility> {
    if (account?.id === game.ownerId) return 'visible';
    if (game.status === 'draft' || game.status === 'suspended') return 'hidden';
    if (game.accessMode === 'everyone' || account?.isAdmin) return 'visible';
    const isMember =
      account && (await this.members.existsBy({ gameId: game.id, accountId: account.id }));
    return isMember ? 'visible' : 'members-only';
  }

  /** The latest first. */
  async membersOf(gameId: string, slice: Slice): Promise<Account[]> {
    const order = { addedAt: 'DESC', accountId: 'ASC' } as const;
    const ids = (await this.members.find({ where: { gameId }, order, ...slice })).map(
      ({ accountId }) => accountId,
    );
    const accounts = await this.accounts.byId(ids);
    return ids.flatMap((id) => accounts.get(id) ?? []);
  }

  setMode(owner: Owner, reference: GameReference, accessMode: AccessMode): Promise<Game> {
    return this.ownership.change(owner, reference, (game) =>
      this.games.update(game, { accessMode }),
    );
  }

  addMember(
    owner: Owner,
    reference: GameReference,
    username: string,
  ): Promise<{ game: Game; member: Account }> {
    return this.ownership.change(owner, reference, async (game) => {
      const member = await this.accounts.requireByUsername(username);
      if (member.id === owner.accountId) {
        throw new AppError(
          'validation_error',
          'That is your own username, and you can always play your Games. Give another.',
        );
      }
      const row = { gameId: game.id, accountId: member.id, addedAt: this.clock.now() };
      await this.database.insertIfAbsent(Member, row);
      return { game, member };
    });
  }

  removeMember(
    owner: Owner,
    reference: GameReference,
    username: string,
  ): Promise<{ game: Game; removed: boolean }> {
    return this.ownership.change(owner, reference, async (game) => {
      const member = await this.accounts.findByUsername(username);
      const deletion =
        member && (await this.members.delete({ gameId: game.id, accountId: member.id }));
      return { game, removed: deletion?.affected === 1 };
    });
  }

  private get members() {
    return this.database.repository(Member);
  }
}
