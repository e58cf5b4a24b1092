import type { Account } from '../accounts/account.entity.js';
import type { Game } from '../games/game.entity.js';

export type GameOwner = Pick<Account, 'id' | 'username' | 'displayName' | 'isSandbox'> & {
  isSuspended: boolean;
};

/** What is true of one actor and one Game. */
export interface ActorFacts {
  username: string | null;
  /** False if the actor's account is suspended or deleted, or a test link's maker could no longer make it. */
  isValid: boolean;
  /** The session that the query named is this account's, and has not ended. */
  isSignedIn: boolean;
  isAdmin: boolean;
  isMember: boolean;
  /** They have accepted an invitation to edit the Game. */
  isEditor: boolean;
  /** They have bought an `access` SKU. */
  hasAccess: boolean;
  /** They have bought anything in the Game. A tip does not count. */
  isBuyer: boolean;
}

/** Everything that the policy's answer depends on. */
export interface AccessFacts {
  game: Game;
  owner: GameOwner;
  /** The shop is on and sells access. That holds even while payments are down, or the Game would be free then. */
  hasPaywall: boolean;
  isInReview: boolean;
  /** No rule needs it. It is here so that a heartbeat learns of a release in its one statement. */
  liveVersionId: string;
  actor: ActorFacts;
}

export const GUEST_FACTS: ActorFacts = {
  username: null,
  isValid: true,
  isSignedIn: false,
  isAdmin: false,
  isMember: false,
  isEditor: false,
  hasAccess: false,
  isBuyer: false,
};
