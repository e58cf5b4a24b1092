import { element } from '../host/elements.js';
import type { Delay, Item } from './items.js';
import type { Outbox } from './outbox.js';

const MAX_SHOWN = 3;

const NOUNS: Record<Item['kind'], string> = {
  score: 'score',
  unlock: 'achievement',
  like: 'Like',
  report: 'report',
};
const WHEN: Record<Delay, string> = {
  offline: 'when the server can be reached',
  limit: 'later, as too many were sent at once',
  'signed-out': 'when you sign in again',
};

/** Tells the player what is waiting, and what will never be sent. */
export class OutboxNotices {
  /** Notices of waiting that the player has closed. They come back on the next page. */
  private readonly dismissed = new Set<string>();
  private lost: Item | undefined;
  private shown = '[]';

  constructor(
    private readonly outbox: Outbox,
    private readonly container: HTMLElement,
  ) {
    outbox.listen(({ lost }) => {
      this.lost = lost ?? this.lost;
      this.render();
    });
  }

  render(): void {
    const texts = this.outbox.list().flatMap((item) => this.textOf(item) ?? []);
    if (this.lost) texts.unshift(`${nameOf(this.lost)} was not sent, and too much is waiting.`);
    const current = [...new Set(texts)].filter((text) => !this.dismissed.has(text));
    const shown = current.slice(0, MAX_SHOWN);
    // A screen reader would read the same notices out again.
    if (JSON.stringify(shown) === this.shown) return;
    this.shown = JSON.stringify(shown);
    this.container.replaceChildren(...shown.map((text) => this.notice(text)));
  }

  private notice(text: string): HTMLElement {
    const button = element('button', { type: 'button', className: 'link' }, 'Dismiss');
    button.addEventListener('click', () => {
      const ended = this.outbox.list().filter((item) => item.outcome && this.textOf(item) === text);
      if (ended.length === 0) this.dismissed.add(text);
      for (const item of ended) this.outbox.remove(item);
      this.render();
    });
    return element('p', {}, `${text} `, button);
  }

  private textOf(item: Item): string | undefined {
    const { outcome, delay, awaitsAccount } = item;
    if (outcome) {
      return 'refusal' in outcome
        ? `${nameOf(item)} was not accepted. ${outcome.refusal}`
        : `${nameOf(item)} counts for the day or week when you made it, which has ended.`;
    }
    if (!delay || awaitsAccount) return undefined;
    const advice = this.outbox.isOnlyInMemory(item) ? ' Keep this page open until then.' : '';
    return `${nameOf(item)} will be sent ${WHEN[delay]}.${advice}`;
  }
}

/** The title is isolated, so that right-to-left text in it cannot reorder the sentence. */
const nameOf = ({ kind, title }: Item) => `Your ${NOUNS[kind]} for “\u2068${title}\u2069”`;
