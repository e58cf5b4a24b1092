import { focusGame, mayTakeFocus } from './focus.js';
import { page } from './page.js';
import type { Pause, PauseReason } from './pause.js';

/**
 * A prompt over the Game, which pauses it. It is not modal, so a Game cannot trap the player in it.
 * Escape closes it, unless it has no close button.
 */
export class Overlay {
  private closed: Promise<void> | undefined;
  private resolveClosed: (() => void) | undefined;

  constructor(
    private readonly element: HTMLElement,
    private readonly pause: Pause,
    private readonly reason: PauseReason,
    closeButtons: HTMLElement[],
  ) {
    for (const button of closeButtons) button.addEventListener('click', this.close.bind(this));
    element.addEventListener('keydown', ({ key }) => {
      if (key === 'Escape' && closeButtons.length > 0) this.close();
    });
  }

  get isOpen(): boolean {
    return this.closed !== undefined;
  }

  /** Resolves when the overlay is closed. */
  open(): Promise<void> {
    return (this.closed ??= new Promise((resolve) => {
      this.resolveClosed = resolve;
      this.element.hidden = false;
      this.pause.set(this.reason, true);
      // On a narrow screen, an open About panel would hide the overlay.
      if (page.about.classList.contains('play-about-open')) page.aboutButton.click();
      // Focus the overlay itself, not a button, which a key meant for the Game could activate.
      if (mayTakeFocus()) this.element.focus();
    }));
  }

  close(): void {
    this.element.hidden = true;
    this.resolveClosed?.();
    this.closed = undefined;
    this.pause.set(this.reason, false);
    focusGame();
  }
}
