import { GUEST, personOf } from '../../../platform/actor.js';
import type { Actor } from '../../../platform/actor.js';
import { DAY, SECOND } from '../../../platform/clock.js';
import type { Account } from '../../accounts/account.entity.js';
import type { Game } from '../../games/game.entity.js';
import type { GameAccess } from '../../policy/game-access.js';
import type { PolicyService } from '../../policy/policy.service.js';
import type { Action } from '../../policy/rules.js';

/** How long a play page's ticket works. */
export const PLAY_LIFE = 7 * DAY;

/**
 * How long an API may go by what it read for a play, if no event tells it of a change. It is the
 * time between two heartbeats.
 */
export const RECENT_MS = 15 * SECOND;

/**
 * Why a play is not a real one. A preview uses scratch data and counts in no statistics. `review`
 * is an admin's look at a Game that waits for review or is suspended.
 */
export type Preview = 'draft' | 'staged' | 'version' | 'review' | 'test';

/** A person as a Game sees them. */
export interface Player {
  /** Differs from Game to Game, so that Creators cannot follow a person around. Guests share one. */
  id: string;
  displayName: string;
  isGuest: boolean;
}

/** One person's visit to a play page. */
export interface Play {
  id: string;
  game: Game;
  /** What the player may do to the Game. */
  access: GameAccess;
  versionId: string;
  /** Set for a real play that stays on an older version, for the sake of a match. */
  isPinned?: true;
  /** Set for a play inside another site. Its player is a guest or a tester, and never has an account. */
  isEmbedded?: true;
  preview: Preview | null;
  player: Player;
  /** Null for a guest, and for a tester. */
  account: Pick<Account, 'id'> | null;
  /** The credential whose test link a tester holds. */
  credentialId?: string;
  openedAt: Date;
}

export const mayBeStaged = (preview: Preview | null) => preview === 'staged' || preview === 'test';

/** Enough to ask the policy about a play again. Tickets, frame URLs and seats each carry it. */
export interface PlayIdentity {
  accountId?: string | null;
  preview: Preview | null;
  credentialId?: string;
  isEmbedded?: true;
}

/** Throws unless `access` lets this play begin or go on. A test link needs no leave to be embedded. */
export function assertMayPlay(
  access: GameAccess,
  { preview, isEmbedded }: PlayIdentity,
): GameAccess {
  if (isEmbedded && !preview) access.assert('embed');
  return access.assert(actionOf(preview));
}

export const isEmbeddable = (access: GameAccess) =>
  access.allowsGuests('embed') && access.allowsGuests('play');

/** Throws unless the player may still play. It asks the policy afresh. */
export async function requirePlayAccess(
  policy: PolicyService,
  gameId: string,
  identity: PlayIdentity,
): Promise<GameAccess> {
  const access = await policy.require(actorOf(identity), actionOf(identity.preview), {
    id: gameId,
  });
  return assertMayPlay(access, identity);
}

export function actorOf({ accountId, credentialId }: PlayIdentity): Actor {
  if (credentialId) return { kind: 'tester', credentialId };
  return accountId ? personOf({ id: accountId }) : GUEST;
}

export function actionOf(preview: Preview | null): Action {
  if (preview === 'review') return 'inspect';
  return preview ? 'preview' : 'play';
}
