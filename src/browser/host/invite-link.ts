import { focusGame } from './focus.js';
import { page } from './page.js';
import { playPageUrl, sendLink, showLinkNote } from './send-link.js';

export const isSignInLink = (link: HTMLAnchorElement) => link.pathname === '/login';

/** Keeps a room's or a match's code in the page's URL. That URL is the invite link, and a reload can rejoin from it. */
export class InviteLink {
  private isShown = false;

  constructor(
    private readonly title: string,
    private readonly kind: 'room' | 'match',
  ) {
    page.inviteButton.addEventListener('click', () => {
      if (this.isShown) void this.share();
    });
  }

  get code(): string | null {
    return new URL(location.href).searchParams.get(this.kind);
  }

  show(code: string): void {
    this.setCode(code);
    this.isShown = true;
    page.inviteButton.hidden = false;
  }

  hide(): void {
    if (this.isShown) page.inviteButton.hidden = page.inviteNote.hidden = true;
    this.isShown = false;
  }

  /** Also updates the links that lead back to this page, so that they keep the code. */
  setCode(code: string | null): void {
    const url = new URL(location.href);
    if (code === null) url.searchParams.delete(this.kind);
    else url.searchParams.set(this.kind, code);
    history.replaceState(history.state, '', url);
    const here = url.pathname + url.search;
    for (const link of document.querySelectorAll<HTMLAnchorElement>('a[href^="/"]')) {
      if (isSignInLink(link)) link.search = new URLSearchParams({ next: here }).toString();
      else if (link.pathname === url.pathname) link.search = url.search;
    }
  }

  /** The Game may not tell the player, as it cannot tell a dead invitation from none. */
  explainEnded(): void {
    this.setCode(null);
    showLinkNote(`That ${this.kind} has ended. Ask your friend for a new invitation.`);
  }

  explainFull(): void {
    showLinkNote(
      this.kind === 'room'
        ? 'That room is full. Open the invitation again when somebody has left.'
        : 'That match has all its players. If you are one, sign in or use the browser that you played in.',
    );
  }

  explainLost(reason: string): void {
    this.hide();
    showLinkNote(reason);
  }

  private async share(): Promise<void> {
    const url = playPageUrl().href;
    const outcome = await sendLink({ title: this.title, url });
    if (outcome === 'copied') showLinkNote('The invite link is copied. Send it to your friends.');
    if (outcome === 'refused') showLinkNote(`Send your friends this link: ${url}`);
    focusGame();
  }
}
