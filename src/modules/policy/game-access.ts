import { GUEST } from '../../platform/actor.js';
import type { Actor } from '../../platform/actor.js';
import type { AppError } from '../../platform/errors.js';
import type { Game } from '../games/game.entity.js';
import { GUEST_FACTS } from './access-facts.js';
import type { AccessFacts, GameOwner } from './access-facts.js';
import { PolicyErrors } from './policy.errors.js';
import { denialOf, isSuspended } from './rules.js';
import type { Action, Denial } from './rules.js';

/** What one actor may do to one Game, as of the moment that it was read. */
export class GameAccess {
  constructor(
    readonly actor: Actor,
    private readonly facts: AccessFacts,
  ) {}

  get game(): Game {
    return this.facts.game;
  }

  get owner(): GameOwner {
    return this.facts.owner;
  }

  get liveVersionId(): string {
    return this.facts.liveVersionId;
  }

  get isSuspended(): boolean {
    return isSuspended(this.facts);
  }

  /** False unless the policy was given a session of the actor's, which has not ended. */
  get isSignedIn(): boolean {
    return this.facts.actor.isSignedIn;
  }

  /** What a guest may do to the same Game. */
  get ofGuests(): GameAccess {
    return new GameAccess(GUEST, { ...this.facts, actor: GUEST_FACTS });
  }

  denial(action: Action): Denial | undefined {
    return denialOf(this.actor, action, this.facts);
  }

  allows(action: Action): boolean {
    return this.denial(action) === undefined;
  }

  allowsGuests(action: Action): boolean {
    return this.ofGuests.allows(action);
  }

  /** `name` is how the actor named the Game. A refusal tells a stranger nothing else about it. */
  assert(action: Action, name = this.game.id): this {
    const denial = this.denial(action);
    if (denial) throw this.errorFor(denial, name);
    return this;
  }

  private errorFor(denial: Denial, name: string): AppError {
    const {
      game,
      actor: { username, isBuyer },
    } = this.facts;
    switch (denial) {
      case 'hidden':
        if (this.isSuspended && this.allows('read')) return PolicyErrors.ownGameSuspended();
        // A buyer already knows of the Game, and is owed an explanation.
        return isBuyer && this.denial('see') === 'hidden'
          ? PolicyErrors.takenDown({ byCreator: !this.isSuspended })
          : PolicyErrors.noSuchGame();
      case 'membersOnly':
        return PolicyErrors.membersOnly({ username, isBuyer });
      case 'suspended':
        return PolicyErrors.gameSuspended({ slug: game.slug, reason: game.suspension?.reason });
      case 'actorInvalid':
        return this.actor.kind === 'tester'
          ? PolicyErrors.deadTestLink()
          : PolicyErrors.accountInactive();
      case 'noEmbeds':
        return PolicyErrors.noEmbeds();
      default:
        return PolicyErrors[denial]({ name });
    }
  }
}
