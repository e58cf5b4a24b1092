import type { PlayConfig } from '../play-config.js';
import { SdkError } from '../sdk-error.js';
import { focusGame } from './focus.js';
import { page } from './page.js';
import type { Pause } from './pause.js';

/** Only the player follows the link. The prompt is not modal, so a Game cannot trap them in it. */
export class SignInPrompt {
  private dismissed: Promise<void> | undefined;
  private resolveDismissed: (() => void) | undefined;

  constructor(
    private readonly config: PlayConfig,
    private readonly pause: Pause,
  ) {
    page.stayGuestButton.addEventListener('click', this.close.bind(this));
    page.signIn.addEventListener('keydown', ({ key }) => {
      if (key === 'Escape') this.close();
    });
  }

  async request(): Promise<MiraDock.Player> {
    const { player } = this.config;
    if (!player.isGuest) return player;
    await (this.dismissed ??= this.open());
    throw new SdkError('cancelled', 'The player chose to stay a guest.');
  }

  private close(): void {
    page.signIn.hidden = true;
    this.resolveDismissed?.();
    this.dismissed = undefined;
    this.pause.set('sign-in', false);
    focusGame();
  }

  private open(): Promise<void> {
    page.signIn.hidden = false;
    // Not the link: a key that the player is pressing for the Game must not leave the page.
    page.signIn.focus();
    this.pause.set('sign-in', true);
    return new Promise((resolve) => (this.resolveDismissed = resolve));
  }
}
