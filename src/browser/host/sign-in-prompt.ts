import type { PlayConfig } from '../play-config.js';
import { SdkError } from '../sdk-error.js';
import type { HandlersFor } from './calls.js';
import { Overlay } from './overlay.js';
import { page } from './page.js';
import type { Pause } from './pause.js';

/**
 * Shows a guest a link to the sign-in page. A Game can open the prompt, but cannot follow the link.
 */
export class SignInPrompt {
  readonly handlers: HandlersFor<'getPlayer' | 'requestSignIn'> = {
    getPlayer: () => this.config.player,
    requestSignIn: () => this.request(),
  };

  private readonly overlay: Overlay;

  constructor(
    private readonly config: PlayConfig,
    pause: Pause,
  ) {
    this.overlay = new Overlay(page.signIn, pause, 'sign-in', [page.stayGuestButton]);
  }

  /** For `MiraDock.requestSignIn()`. */
  private async request(): Promise<MiraDock.Player> {
    const { player } = this.config;
    if (!player.isGuest) return player;
    return this.require('This Game asks you to sign in.');
  }

  /** Like `offer`, for an SDK call that a guest cannot make. An embed refuses at once, as nobody signs in there. */
  async require(reason: string): Promise<never> {
    const declined = this.offer(reason);
    if (this.config.isEmbedded)
      throw new SdkError(
        'unavailable',
        'An embed has no sign-in and takes no payment. The player was shown a link to the play page.',
      );
    await declined;
    throw new SdkError('cancelled', 'The player chose to stay a guest.');
  }

  /** Resolves if the player declines. If they accept, the browser leaves this page. */
  offer(reason: string): Promise<void> {
    page.signInReason.textContent = reason;
    return this.overlay.open();
  }
}
