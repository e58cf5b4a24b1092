import { Injectable } from '@nestjs/common';
import { isUUID } from 'class-validator';
import { IsNull, LessThanOrEqual, MoreThan } from 'typeorm';
import type { AccountActor, Person } from '../../platform/actor.js';
import { Clock, DAY } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { EventBus } from '../../platform/events/event-bus.js';
import { ScheduledJob } from '../../platform/queue/scheduled-job.decorator.js';
import { AccountsService } from '../accounts/accounts.service.js';
import type { GameReference } from '../games/game-arguments.js';
import { GamesService } from '../games/games.service.js';
import { GameAccessChanged } from '../policy/policy.events.js';
import { PolicyService } from '../policy/policy.service.js';
import { Editor } from './editor.entity.js';
import { EditorErrors } from './editors.errors.js';
import { EditorsReadModel } from './editors.read-model.js';
import type { Invitation, ListedEditor } from './editors.read-model.js';

export const INVITATION_DAYS = 14;

/** So that no one account can fill somebody's list of invitations. */
const MAX_UNANSWERED = 10;

export interface Team {
  gameId: string;
  editors: ListedEditor[];
}

/** Every change holds the Game's lock, so a removed editor's write either came first or is refused. */
@Injectable()
export class EditorsService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly events: EventBus,
    private readonly accounts: AccountsService,
    private readonly games: GamesService,
    private readonly policy: PolicyService,
    private readonly lists: EditorsReadModel,
  ) {}

  async teamOf(actor: AccountActor, reference: GameReference): Promise<Team> {
    return this.team((await this.policy.authorize(actor, 'own', reference)).game.id);
  }

  invitationsTo({ accountId }: AccountActor): Promise<Invitation[]> {
    return this.lists.invitationsTo(accountId);
  }

  /** Inviting again renews an invitation, and leaves an editor as they are. */
  invite(actor: AccountActor, reference: GameReference, typedUsername: string): Promise<Team> {
    return this.database.transaction(async () => {
      // The limit on unanswered invitations spans the owner's Games.
      await this.accounts.lock(actor.accountId);
      return this.policy.change(actor, 'invite', reference, async ({ id: gameId, ownerId }) => {
        const { id: accountId, username } = await this.accounts.requireByUsername(typedUsername);
        if (accountId === ownerId) throw EditorErrors.ownerAsEditor();
        const editors = await this.lists.editorsOf(gameId);
        const status = editors.find((editor) => editor.username === username)?.status;
        if (status === 'editor') return { gameId, editors };
        if (!status) {
          const limit = this.settings.LIMIT_EDITORS_PER_GAME;
          if (editors.length >= limit) throw EditorErrors.tooManyEditors({ limit });
          if ((await this.lists.invitationsTo(accountId, ownerId)).length >= MAX_UNANSWERED)
            throw EditorErrors.tooManyInvitations({ username, limit: MAX_UNANSWERED });
        }
        const expiresAt = this.clock.fromNow(INVITATION_DAYS * DAY);
        await this.editors.upsert({ gameId, accountId, expiresAt }, ['gameId', 'accountId']);
        return this.team(gameId);
      });
    });
  }

  /** Removes an editor or takes back an invitation. An editor may name themselves. */
  async remove(actor: AccountActor, reference: GameReference, username: string): Promise<Team> {
    const account = await this.accounts.findByUsername(username);
    const isSelf = account?.id === actor.accountId;
    // The owner can do this even while the Game is suspended, as its editors can still read it.
    return this.policy.change(actor, isSelf ? 'read' : 'own', reference, async (game) => {
      // A mistyped name must not pass for a removal.
      const { id: accountId } = account ?? (await this.accounts.requireByUsername(username));
      if (accountId === game.ownerId) throw EditorErrors.ownerAsEditor();
      await this.delete(game.id, accountId);
      return isSelf ? { gameId: game.id, editors: [] } : this.team(game.id);
    });
  }

  /** Only the person can accept, on a page. Accepting twice is harmless. */
  accept({ accountId }: Person, gameId: string): Promise<void> {
    return this.database.transaction(async () => {
      const game = isUUID(gameId) && (await this.games.lock({ id: gameId }));
      if (!game) throw EditorErrors.noInvitation();
      const open = { gameId, accountId, expiresAt: MoreThan(this.clock.now()) };
      await this.editors.update(open, { expiresAt: null });
      if (!(await this.editors.existsBy({ gameId, accountId, expiresAt: IsNull() })))
        throw EditorErrors.noInvitation();
      await this.events.emit(GameAccessChanged, { gameId });
    });
  }

  /** Does nothing if the invitation was accepted meanwhile, as on another device. */
  async decline({ accountId }: Person, gameId: string): Promise<void> {
    if (isUUID(gameId))
      await this.editors.delete({ gameId, accountId, expiresAt: MoreThan(this.clock.now()) });
  }

  @ScheduledJob('delete-expired-invitations')
  async deleteExpired(): Promise<void> {
    await this.editors.delete({ expiresAt: LessThanOrEqual(this.clock.now()) });
  }

  private async delete(gameId: string, accountId: string): Promise<void> {
    const { affected } = await this.editors.delete({ gameId, accountId });
    if (affected) await this.events.emit(GameAccessChanged, { gameId });
  }

  private async team(gameId: string): Promise<Team> {
    return { gameId, editors: await this.lists.editorsOf(gameId) };
  }

  private get editors() {
    return this.database.repository(Editor);
  }
}
