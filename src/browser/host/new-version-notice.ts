import { focusGame } from './focus.js';
import { page } from './page.js';

/** Offers the live version while the Game runs another. Only the player's own click loads it. */
export class NewVersionNotice {
  private live: string;
  private dismissed: string | undefined;
  private isLoading = false;

  constructor(
    private running: string,
    load: () => Promise<void>,
  ) {
    this.live = running;
    page.newVersionLoad.addEventListener('click', () => {
      focusGame();
      if (this.isLoading) return;
      this.isLoading = true;
      void load().finally(() => (this.isLoading = false));
    });
    page.newVersionDismiss.addEventListener('click', () => {
      this.dismissed = this.live;
      this.show();
      focusGame();
    });
  }

  noteLive(versionId: string): void {
    this.live = versionId;
    this.show();
  }

  /** The Game has started again, in the version that was live just then. */
  noteRunning(versionId: string): void {
    this.running = versionId;
    this.noteLive(versionId);
  }

  private show(): void {
    page.newVersion.hidden = this.live === this.running || this.live === this.dismissed;
  }
}
