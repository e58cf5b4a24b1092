import type { BrowserRecords } from '../browser-records.js';
import { ServerError } from '../host/server.js';
import { randomId } from '../random-id.js';
import { SEND_TIMEOUT_MS, type Courier, type Receipt } from './courier.js';
import { DAY_MS, hasRoom, redundant, type Action, type Delay, type Item } from './items.js';

/** The server takes no older score. */
const MAX_DAYS = 30;
/** After this an item is deleted unannounced, as its owner has not come back. */
const FORGET_MS = 2 * MAX_DAYS * DAY_MS;
const RETRY_MS = 5000;
const MAX_RETRY_MS = 60_000;
/** No limit's window is longer. An item that is due later than this saw the device's clock go back. */
const MAX_WAIT_MS = 2 * 60 * 60 * 1000;

const DELAYS: Partial<Record<string, Delay>> = {
  offline: 'offline',
  internal: 'offline',
  rate_limited: 'limit',
  unauthorized: 'signed-out',
};

export interface OutboxOptions {
  records: BrowserRecords<Item>;
  courier: Pick<Courier, 'deliver'>;
  /** Who the page was made for. Null for a guest. */
  accountId: string | null;
  isGuest: boolean;
  /** The server's time minus this device's. */
  clockOffset: number;
}

export interface OutboxChange {
  delivered?: Item;
  receipt?: Receipt;
  /** An item that failed, and that the outbox had no room for. */
  lost?: Item;
}

/**
 * Keeps a player's scores, unlocks, Likes and reports in the browser until the server has them. An item is
 * stored before it is sent, and removed after the answer, so it may be sent twice but is never lost.
 * A page sends only the items of the person it was made for.
 */
export class Outbox {
  private readonly listeners: ((change: OutboxChange) => void)[] = [];
  private readonly unkept = new WeakSet<Item>();
  private flushing: Promise<void> | undefined;
  private failures = 0;

  constructor(private readonly options: OutboxOptions) {
    const { records, accountId } = options;
    for (const item of records.list()) {
      if (this.serverTime - item.madeAt > FORGET_MS) records.delete(item.id);
      // Only a page that has just loaded takes a guest's items. An older one's account may have left.
      else if (accountId && item.accountId === null)
        records.put({ ...item, accountId, awaitsAccount: false, delay: undefined, dueAt: 0 });
    }
  }

  listen(listener: (change: OutboxChange) => void): void {
    this.listeners.push(listener);
  }

  /** This person's items, oldest first, including those with an outcome. */
  list(): Item[] {
    return this.options.records
      .list()
      .filter(({ accountId }) => accountId === this.options.accountId)
      .sort((first, second) => first.madeAt - second.madeAt);
  }

  waiting(gameId?: string): Item[] {
    return this.list().filter((item) => !item.outcome && item.gameId === (gameId ?? item.gameId));
  }

  /** When `flush` next has something to send, by this device's clock. */
  get nextDueAt(): number {
    return Math.min(...this.sendable().map(({ dueAt }) => dueAt));
  }

  isOnlyInMemory({ id }: Item): boolean {
    return this.options.records.isOnlyInMemory(id);
  }

  /** Stores an action. Call `sendNow` or `flush` to send it. */
  add(action: Action): Item {
    const { records, accountId, isGuest } = this.options;
    const awaitsAccount = isGuest && action.kind !== 'report';
    const madeAt = this.serverTime;
    const item: Item = { ...action, id: randomId(), accountId, madeAt, dueAt: 0, awaitsAccount };
    const dropped = redundant(this.waiting(), item);
    if (dropped.includes(item)) return item;
    for (const { id } of dropped) records.delete(id);
    // A score that replaces a delayed one is delayed too, so that the notice does not flicker.
    item.delay = dropped[0]?.delay;
    if (hasRoom(records.list(), item)) records.put(item);
    else this.unkept.add(item);
    this.tell();
    return item;
  }

  /** Does nothing if the item has been sent or replaced meanwhile. */
  update({ id }: Item, changes: Partial<Item>): void {
    const stored = this.options.records.get(id);
    if (stored?.accountId !== this.options.accountId) return;
    this.options.records.put({ ...stored, ...changes } as Item);
  }

  remove({ id }: Item): void {
    const { records, accountId } = this.options;
    if (records.get(id)?.accountId === accountId) records.delete(id);
    this.tell();
  }

  /**
   * Makes a new item's first attempt, for a caller that needs the answer. It throws what `send`
   * throws. The item is then kept if a later attempt could work.
   */
  async sendNow<Answer>(item: Item, send: () => Promise<Answer>): Promise<Answer> {
    this.reserve(item);
    try {
      const answer = await send();
      this.finish(item);
      return answer;
    } catch (error) {
      if (!this.postpone(item, error)) this.remove(item);
      else if (this.unkept.has(item)) this.tell({ lost: item });
      throw error;
    }
  }

  async deliver(item: Item): Promise<Receipt> {
    const receipt = await this.options.courier.deliver(item);
    this.tell({ delivered: item, receipt });
    return receipt;
  }

  /** Sends every item that is due, one at a time, so that a Like and its undoing stay in order. */
  flush(): Promise<void> {
    return (this.flushing ??= this.sendDue().finally(() => {
      this.flushing = undefined;
      this.tell();
    }));
  }

  /** Like `flush`, for when the connection or the session may be back. A limit is still waited out. */
  retry(): Promise<void> {
    for (const item of this.sendable()) {
      if (item.delay && item.delay !== 'limit') this.update(item, { dueAt: 0 });
    }
    return this.flush();
  }

  private get serverTime(): number {
    return Date.now() + this.options.clockOffset;
  }

  private sendable(): Item[] {
    return this.waiting().filter(({ awaitsAccount }) => !awaitsAccount);
  }

  private async sendDue(): Promise<void> {
    const tried = new Set<string>();
    const isDue = ({ id, dueAt }: Item) =>
      !tried.has(id) && (dueAt <= Date.now() || dueAt > Date.now() + MAX_WAIT_MS);
    // The list is read afresh each time, because another tab may be sending too.
    for (let item; (item = this.sendable().find(isDue));) {
      tried.add(item.id);
      await this.sendLate(item);
    }
  }

  private async sendLate(item: Item): Promise<void> {
    // A report or an unlock is still worth having, and an old one may only be on its way to a new account.
    const canExpire = item.kind === 'score' || item.kind === 'like';
    if (canExpire && this.serverTime - item.madeAt > MAX_DAYS * DAY_MS) {
      this.conclude(item, { refusal: `It waited for more than ${MAX_DAYS} days.` });
      return;
    }
    this.reserve(item);
    try {
      const { periodEnded } = await this.deliver(item);
      if (periodEnded) this.conclude(item, { periodEnded });
      else this.finish(item);
    } catch (error) {
      if (!this.postpone(item, error)) {
        this.conclude(item, { refusal: (error as ServerError).messageForPeople });
      }
    }
  }

  /** Keeps other tabs from sending the item too. If this one closes, they take over afterwards. */
  private reserve(item: Item): void {
    this.update(item, { dueAt: Date.now() + SEND_TIMEOUT_MS });
  }

  private finish(item: Item): void {
    this.failures = 0;
    if (this.options.isGuest) this.update(item, { awaitsAccount: true, delay: undefined });
    else this.options.records.delete(item.id);
    this.tell();
  }

  private conclude(item: Item, outcome: Item['outcome']): void {
    this.update(item, { outcome });
    this.tell();
  }

  /** Sets the time of the next attempt. Returns false if the server has refused the item for good. */
  private postpone(item: Item, error: unknown): boolean {
    const refusal = error instanceof ServerError ? error : undefined;
    const delay = refusal ? DELAYS[refusal.code] : 'offline';
    if (!delay) return false;
    const backoff = Math.min(RETRY_MS * 2 ** this.failures++, MAX_RETRY_MS);
    const wait = refusal?.retryAfterSeconds ? refusal.retryAfterSeconds * 1000 : backoff;
    this.update(item, { delay, dueAt: Date.now() + wait });
    this.tell();
    return true;
  }

  private tell(change: OutboxChange = {}): void {
    for (const listener of this.listeners) listener(change);
  }
}
