import { SEND_TIMEOUT_MS } from '../../outbox/courier.js';
import { MAX_UNLOCKS_PER_GAME } from '../../outbox/items.js';
import type { Outbox } from '../../outbox/outbox.js';
import type { PlayConfig } from '../../play-config.js';
import type { ListedAchievement } from '../../player-api.js';
import type { HandlersFor } from '../calls.js';
import { ServerError } from '../server.js';
import type { Server } from '../server.js';
import { showToast } from '../toasts.js';
import { waitAtMost } from '../with-timeout.js';
import { keyOf } from './key.js';

interface Unlocking {
  isNew: boolean;
  recorded: boolean;
}

/** The SDK's achievement calls, and what this player has. */
export class Achievements {
  readonly handlers: HandlersFor<'achievements'> = {
    'achievements.unlock': ([key]) => this.unlock(keyOf(key)),
    'achievements.list': () => this.list(),
  };

  onChange: () => void = () => undefined;
  /** What the account has, or in a preview this page. A guest's are in the outbox. */
  private readonly recorded: Set<string>;
  /** Each key's first call, so that a Game that unlocks on every frame sends one request. */
  private readonly attempts = new Map<string, Promise<Unlocking>>();

  constructor(
    private readonly config: PlayConfig,
    private readonly server: Server,
    private readonly outbox: Outbox,
  ) {
    this.recorded = new Set(config.achievements.unlocked);
    // The outbox forgets old items, and a guest who comes back still wants these.
    for (const item of this.waiting()) outbox.update(item, { madeAt: config.openedAt });
    outbox.listen(({ delivered }) => {
      if (delivered?.kind !== 'unlock' || delivered.gameId !== config.gameId) return;
      if (!delivered.isFromRules) this.recorded.add(delivered.key);
      this.onChange();
    });
  }

  get keys(): string[] {
    return [...new Set([...this.recorded, ...this.waiting().map(({ key }) => key)])];
  }

  /** It waits for unlocks that are on their way, so that it includes them. */
  async list(): Promise<ListedAchievement[]> {
    const sending = [...this.attempts.values(), this.outbox.flush()];
    await waitAtMost(Promise.allSettled(sending), SEND_TIMEOUT_MS);
    const held = this.keys.slice(-2 * MAX_UNLOCKS_PER_GAME);
    return (await this.server.call('achievements/list', { held }, SEND_TIMEOUT_MS)).achievements;
  }

  /** Shows what a match's rules gave this player. The server has it already. */
  async noteGranted(granted: string[]): Promise<void> {
    const fresh = granted.filter((key) => !this.keys.includes(key));
    if (fresh.length === 0) return;
    const { gameId, title, player } = this.config;
    const request = { held: fresh };
    const { achievements } = await this.server.call('achievements/list', request, SEND_TIMEOUT_MS);
    for (const { key, unlocked, ...text } of achievements) {
      if (key === null || !unlocked || !fresh.includes(key)) continue;
      if (player.isGuest)
        this.outbox.add({ kind: 'unlock', gameId, title, key, isFromRules: true });
      else this.recorded.add(key);
      announce(key, text);
    }
    this.onChange();
  }

  private async unlock(key: string): Promise<Unlocking> {
    const earlier = this.attempts.get(key);
    if (earlier) await earlier;
    if (earlier ?? this.keys.includes(key))
      return { isNew: false, recorded: this.recorded.has(key) };
    const attempt = this.send(key);
    // A Game can make up any number of keys.
    if (this.attempts.size < 2 * MAX_UNLOCKS_PER_GAME) this.attempts.set(key, attempt);
    return attempt;
  }

  private async send(key: string): Promise<Unlocking> {
    const { gameId, title, player } = this.config;
    const item = this.outbox.add({ kind: 'unlock', gameId, title, key });
    try {
      const { isNew, ...text } = await this.outbox.sendNow(item, () =>
        this.server.call('achievements/unlock', { key }, SEND_TIMEOUT_MS),
      );
      if (!player.isGuest) this.recorded.add(key);
      if (isNew) announce(key, text);
      return { isNew, recorded: !player.isGuest };
    } catch (error) {
      const isKept = error instanceof ServerError && this.keys.includes(key);
      if (!isKept) throw error;
      // The outbox sends it later. Only the server knows its name.
      showToast(`achievement ${key}`, { kind: 'achievement', title: 'Achievement unlocked' });
      return { isNew: true, recorded: false };
    } finally {
      this.onChange();
    }
  }

  private waiting() {
    return this.outbox.waiting(this.config.gameId).filter((item) => item.kind === 'unlock');
  }
}

function announce(
  key: string,
  { name, description }: Pick<ListedAchievement, 'name' | 'description'>,
): void {
  showToast(`achievement ${key}`, {
    kind: 'achievement',
    title: `Unlocked: ${name}`,
    detail: description,
  });
}
