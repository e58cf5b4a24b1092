import type { HoldReason, Roster } from '../../room-protocol.js';
import { isSignInLink } from '../invite-link.js';

/**
 * Works out when the player has stepped out and means to come back: they are signing in, or they
 * switched to another app while the room had a seat to invite somebody to. The server must be told
 * in advance, because a phone freezes or discards a hidden page without warning.
 */
export class SeatHold {
  private hasFreeSeat = false;
  private isInviting = false;
  private isSigningIn = false;
  private isClosing = false;

  constructor(private readonly hold: (reason: HoldReason | null) => void) {
    document.addEventListener('click', ({ target }) => {
      const link = target instanceof Element && target.closest('a');
      this.isSigningIn = !!link && isSignInLink(link);
      this.update();
    });
    document.addEventListener('visibilitychange', () => {
      this.isInviting = document.hidden && this.hasFreeSeat;
      if (!document.hidden) this.isSigningIn = this.isClosing = false;
      this.update();
    });
    // Closing a tab hides it too. The others should not wait minutes for that player.
    window.addEventListener('pagehide', () => {
      this.isClosing = true;
      this.update();
    });
  }

  setRoster({ players, maxPlayers }: Roster): void {
    this.hasFreeSeat = players.length < maxPlayers;
    this.update();
  }

  private update(): void {
    if (this.isSigningIn) this.hold('signing-in');
    else this.hold(this.isInviting && !this.isClosing ? 'inviting' : null);
  }
}
