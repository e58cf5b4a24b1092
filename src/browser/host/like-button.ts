import type { Outbox } from '../outbox/outbox.js';
import type { PlayConfig } from '../play-config.js';
import type { Likes } from '../player-api.js';
import { focusGame } from './focus.js';
import { page } from './page.js';
import type { SignInPrompt } from './sign-in-prompt.js';

/** The button shows the player's latest choice at once. The count is always the server's. */
export class LikeButton {
  private confirmed: Likes | undefined;

  constructor(
    private readonly config: PlayConfig,
    private readonly outbox: Outbox,
    private readonly signIn: SignInPrompt,
  ) {
    page.likeButton.addEventListener('click', this.toggle.bind(this));
    outbox.listen(({ delivered, receipt }) => {
      if (delivered?.gameId === config.gameId) this.confirmed = receipt?.likes ?? this.confirmed;
      this.render();
    });
  }

  /** Shows the Likes as of the play's start, unless the outbox has had a newer answer. */
  show(likes: Likes): void {
    this.confirmed ??= likes;
    this.render();
  }

  private get unsent() {
    const items = this.outbox.waiting(this.config.gameId);
    return items.filter((item) => item.kind === 'like').at(-1);
  }

  private get isLiked(): boolean {
    return (this.unsent ?? this.confirmed)?.liked ?? false;
  }

  private toggle(): void {
    const { gameId, title, player } = this.config;
    const { unsent, isLiked } = this;
    focusGame();
    if (this.config.isEmbedded) {
      void this.signIn.offer('Sign in to like this Game.');
      return;
    }
    if (player.isGuest && unsent) {
      // Keeping it as "not liked" would undo a Like that the account already has.
      this.outbox.remove(unsent);
      return;
    }
    this.outbox.add({ kind: 'like', gameId, title, liked: !isLiked });
    if (player.isGuest) void this.signIn.offer('Sign in to make your Like count.');
    else void this.outbox.flush();
  }

  private render(): void {
    page.likeButton.setAttribute('aria-pressed', String(this.isLiked));
    page.likeCount.textContent = this.confirmed?.likes.toLocaleString() ?? '';
  }
}
