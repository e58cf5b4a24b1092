import type { HandlersFor } from '../../host/calls.js';
import type { PlaytestPageData } from '../../playtest-protocol.js';
import { SdkError } from '../../sdk-error.js';

/** A guest declines to sign in, and so stays a guest. */
export function assertSignedIn({ isGuest }: MiraDock.Player): void {
  if (isGuest) throw new SdkError('cancelled', 'The guest did not sign in.');
}

export function mockPlayer({
  player,
}: PlaytestPageData): HandlersFor<'getPlayer' | 'requestSignIn'> {
  return {
    getPlayer: () => player,
    requestSignIn() {
      assertSignedIn(player);
      return player;
    },
  };
}
