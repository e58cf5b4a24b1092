import { defineEvent, EventsMissed, OnEvent } from '../../platform/events/event.js';
import type { EventType } from '../../platform/events/event.js';
import { AccountStatusChanged } from '../accounts/accounts.events.js';
import { CredentialRevoked } from '../auth/auth.events.js';
import { GameChanged } from '../games/games.events.js';
import type { GameAccess } from './game-access.js';

/** Who may play the Game changed for a reason outside the Game's own row, such as a member or a refund. */
export const GameAccessChanged = defineEvent<{ gameId: string }>('game.access-changed');

/** Narrows whose access to check again. With no field set, it is everybody's. */
export interface AccessChange {
  gameId?: string;
  /** As a player, or as the Game's owner. */
  accountId?: string;
  credentialId?: string;
}

/** Every event after which the policy may answer differently. */
export const ACCESS_EVENTS: EventType<AccessChange>[] = [
  GameChanged,
  GameAccessChanged,
  AccountStatusChanged,
  CredentialRevoked,
  EventsMissed,
];

export const OnAccessChange = () => OnEvent(...ACCESS_EVENTS);

export function isAffected(
  { actor, game }: GameAccess,
  { gameId, accountId, credentialId }: AccessChange,
): boolean {
  if (gameId) return gameId === game.id;
  // A test link may have been made by any account that edits the Game.
  if (accountId && actor.kind === 'tester') return true;
  if (accountId)
    return accountId === game.ownerId || ('accountId' in actor && actor.accountId === accountId);
  if (credentialId) return 'credentialId' in actor && actor.credentialId === credentialId;
  return true;
}
