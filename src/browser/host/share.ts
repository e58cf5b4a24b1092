import type { PlayConfig } from '../play-config.js';
import { SdkError } from '../sdk-error.js';
import { paramsIn, readShare } from '../shared-params.js';
import type { HandlersFor } from './calls.js';
import { Overlay } from './overlay.js';
import { page } from './page.js';
import type { Pause } from './pause.js';
import {
  asText,
  hasShareSheet,
  playPageUrl,
  sendLink,
  showLinkNote,
  type Link,
} from './send-link.js';

const PREVIEW_NOTE = 'It leads to the public Game, and not to this preview.';

/** A gesture in the Game's frame counts for the page too. */
const hasGesture = () => 'userActivation' in navigator && navigator.userActivation.isActive;

/** Passes on a link to the Game, and tells the Game what the link that opened this page holds. */
export class Share {
  readonly handlers: HandlersFor<'share' | 'getParams'> = {
    share: (args) => this.request(args),
    getParams: () => paramsIn(location.search),
  };

  private readonly overlay: Overlay;
  private isBusy = false;

  constructor(
    private readonly config: PlayConfig,
    pause: Pause,
  ) {
    this.overlay = new Overlay(page.share, pause, 'share', [page.shareClose]);
  }

  private async request(args: unknown[]): Promise<void> {
    const { text, query } = readShare(args);
    if (this.isBusy)
      throw new SdkError('unavailable', 'Another share is open. Wait for it to end.');
    // The page's own query may hold a test token or an invitation, so none of it is kept.
    const { href: url } = Object.assign(playPageUrl(), { search: query, hash: '' });
    const link = { title: this.config.title, text, url };
    this.isBusy = true;
    try {
      let outcome = hasGesture() ? await sendLink(link) : 'refused';
      if (outcome === 'refused') outcome = await this.ask(link);
      if (outcome === 'cancelled') throw new SdkError('cancelled', 'The player did not share.');
      if (outcome === 'copied') showLinkNote(`The link is copied. ${this.note}`.trim());
    } finally {
      this.isBusy = false;
    }
  }

  private get note(): string {
    return this.config.preview ? PREVIEW_NOTE : '';
  }

  private async ask(link: Link): Promise<'shared' | 'copied' | 'cancelled'> {
    let result: 'shared' | 'copied' | 'cancelled' = 'cancelled';
    page.shareText.value = asText(link);
    page.shareNote.textContent = this.note;
    page.shareSend.textContent = hasShareSheet() ? 'Share' : 'Copy';
    page.shareText.oncopy = () => (result = 'copied');
    page.shareSend.onclick = async () => {
      const outcome = await sendLink(link);
      if (outcome === 'refused') {
        page.shareNote.textContent =
          'The browser did not allow that. Copy the selected text yourself.';
        page.shareText.focus();
        page.shareText.select();
      } else if (outcome !== 'cancelled') {
        result = outcome;
        this.overlay.close();
      }
    };
    await this.overlay.open();
    return result;
  }
}
