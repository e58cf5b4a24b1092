import type { SaveChange, SaveEntries } from '../../saves/save-area.js';
import type { SaveCopy } from '../../saves/save-protocol.js';
import { ServerError, textForPlayer } from '../server.js';
import { hasProgress, hasUnconfirmed, type Draft, type Drafts } from './drafts.js';
import { isSameSave } from './entries.js';
import { InputTracker } from './input-tracker.js';
import { isOverQuota, sendLeftovers } from './leftovers.js';
import { PageDraft } from './page-draft.js';
import { settle, type SettleOptions } from './settle.js';
import { findTaker } from './takers.js';

const SEND_DELAY_MS = 1000;
const RESEND_DELAY_MS = 5000;
const FIRST_CHECK_RETRY_MS = 1000;
const LONGEST_CHECK_RETRY_MS = 30_000;

/**
 * `behind`: another page has saved, and this one waits for the player. `unloaded`: the stored save
 * is needed and cannot be reached yet. `failing`: the save's home refuses, or is broken.
 */
export type SyncStatus = 'ok' | 'behind' | 'unloaded' | 'failing';

export interface SyncOptions extends SettleOptions {
  drafts: Drafts;
  /** For a signed-in player: where this browser keeps what they saved as a guest. */
  guestScope?: string;
  /** `reason` is for the player, and comes with a refusal that they can do something about. */
  onStatus(status: SyncStatus, reason?: string): void;
  /** The Game holds the old save in memory, so it must start again, before it writes any more. */
  onReplaced(): void;
  /** This guest has signed in from another tab, and the save is now in that account. */
  onMovedToAccount(): void;
  /** False while a restart, or a question, must wait until the player asks for it. */
  mayInterrupt(): boolean;
  later(work: () => Promise<void>, milliseconds: number): void;
}

/** Keeps one page's save in step with the save's home. It uses no part of the page itself. */
export class SaveSync {
  private readonly draft: PageDraft;
  private input = new InputTracker();
  private standing: 'active' | 'inactive' | 'behind' = 'active';
  private hasSettledLeftovers = false;
  private commitsUnderWay = 0;
  private checking: Promise<void> | undefined;
  private checkRetryMs = FIRST_CHECK_RETRY_MS;
  private readonly scheduled = new Set<'send' | 'check'>();

  constructor(private readonly options: SyncOptions) {
    this.draft = new PageDraft(options.drafts, options.limitBytes);
  }

  entries(): SaveEntries {
    return this.draft.entries();
  }

  /** Takes a write from the Game. One that exceeds the quota is dropped. */
  write(changes: SaveChange[]): void {
    if (this.draft.write(changes, this.input.noteWrite(changes)))
      this.schedule('send', SEND_DELAY_MS);
  }

  noteInput(): void {
    const wasAbsent = this.input.noteInput();
    if (this.standing === 'behind' && !this.options.mayInterrupt()) return;
    if (wasAbsent || this.standing !== 'active') void this.check();
  }

  /**
   * Loads the save, or catches up with it, and makes this the active page. Call it only when the
   * player is here: it stops the autosaves of their other pages.
   */
  check({ isAskedFor = false } = {}): Promise<void> {
    return (this.checking ??= this.catchUp(isAskedFor).then(
      () => {
        this.checking = undefined;
        this.checkRetryMs = FIRST_CHECK_RETRY_MS;
      },
      (error: unknown) => {
        this.checking = undefined;
        this.onCheckFailed(error);
      },
    ));
  }

  /** Sends the unconfirmed writes now. */
  async send(): Promise<void> {
    const { draft, options } = this;
    const commit = draft.toCommit();
    if (!commit || this.standing === 'behind') return;
    let result;
    this.commitsUnderWay++;
    try {
      result = await options.home.commit(commit);
    } catch (error) {
      if (!isTemporary(error))
        options.onStatus('failing', isOverQuota(error) ? textForPlayer(error) : undefined);
      this.schedule('send', RESEND_DELAY_MS);
      return;
    } finally {
      this.commitsUnderWay--;
    }
    const { outcome, revision, received } = result;
    // This answer is from before the page last caught up.
    if (commit.sequence <= draft.header.confirmed) return;
    draft.confirm(received, outcome === 'saved' ? revision : undefined);
    if (outcome !== 'behind') this.noteAnswer(outcome === 'saved' ? 'active' : 'inactive');
    else if (hasProgress(draft.header) && options.mayInterrupt()) await this.askNow();
    else this.fallBehind();
  }

  /** Like `send`. Resolves to whether every write so far has reached the save's home. */
  async flush(): Promise<boolean> {
    const { sequence } = this.draft.header;
    await this.send();
    return this.draft.header.confirmed >= sequence;
  }

  /** Puts a kept save in place of the present one, which is kept in turn. False if it is gone. */
  async restore(id: string): Promise<boolean> {
    const { draft, options } = this;
    const entries = await options.home.readKept(id);
    if (!entries) return false;
    await this.check({ isAskedFor: true });
    const present = { entries: draft.entries(), savedAt: draft.header.savedAt, played: true };
    if (present.entries.length > 0) await options.home.keep(present);
    void draft.replace(entries);
    this.restartGame();
    await this.send();
    return true;
  }

  /** For when the page is closing. */
  tidy(): void {
    this.draft.tidy();
  }

  private async catchUp(isAskedFor: boolean): Promise<void> {
    const { draft, options } = this;
    const { writer } = draft.header;
    const leftovers = this.hasSettledLeftovers
      ? []
      : await sendLeftovers(options.drafts, options.home, {
          except: writer,
          guestScope: options.guestScope,
        });

    const { revision, received, newer } = await options.home.open({
      writer,
      base: draft.header.base,
    });
    draft.confirm(received, newer ? undefined : revision);
    if (newer && !isAskedFor && !options.mayInterrupt()) {
      this.fallBehind();
      return;
    }
    if (newer && (await this.hasMovedToAccount())) {
      this.fallBehind();
      options.onMovedToAccount();
      return;
    }
    if (newer) await this.moveOnto(newer, revision);
    this.standing = 'active';
    this.schedule('send', 0);

    let current = newer && isSameSave(newer.entries, draft.entries()) ? newer : undefined;
    for (const leftover of leftovers) current = await this.settleLeftover(leftover, current);
    this.hasSettledLeftovers = true;
    options.onStatus('ok');
  }

  private async hasMovedToAccount(): Promise<boolean> {
    const { drafts, guestScope } = this.options;
    // A signed-in player's page must work in a browser that stores nothing.
    if (guestScope) return false;
    const { base } = this.draft.header;
    return !!(await drafts.store.transaction((store) => findTaker(store, drafts.scope, base)));
  }

  private async moveOnto(newer: SaveCopy, revision: number): Promise<void> {
    const { draft } = this;
    this.standing = 'behind';
    let winner = newer;
    let hasOwnWon = false;
    // If the player goes on playing while their save is being set aside, it is settled again.
    for (let settled = -1; hasUnconfirmed(draft.header) && settled < draft.header.lastPlayed;) {
      settled = draft.header.lastPlayed;
      const own = draft.toDraft();
      winner = await settle(own, newer, this.options);
      hasOwnWon = winner !== newer && isSameSave(winner.entries, own.start ?? []);
      if (hasOwnWon) break;
    }
    const running = draft.entries();
    const wanted = hasOwnWon ? running : winner.entries;
    void draft.rebase(revision, newer.entries, wanted);
    if (winner === newer) draft.header.savedAt = newer.savedAt;
    if (!isSameSave(running, wanted)) this.restartGame();
  }

  private async settleLeftover(leftover: Draft, known: SaveCopy | undefined): Promise<SaveCopy> {
    const { draft, options } = this;
    const { savedAt = draft.header.savedAt, device = null } = known ?? {};
    const current = { entries: draft.entries(), savedAt, device };
    const winner = await settle(leftover, current, options);
    let isSafe = true;
    if (winner !== current && !isSameSave(winner.entries, current.entries)) {
      const storing = draft.replace(winner.entries);
      this.restartGame();
      this.schedule('send', 0);
      isSafe = await storing;
    }
    if (isSafe) await options.drafts.remove(leftover);
    return winner;
  }

  private restartGame(): void {
    this.input = new InputTracker();
    this.options.onReplaced();
  }

  private noteAnswer(standing: 'active' | 'inactive'): void {
    if (this.standing === 'behind') return;
    this.standing = standing;
    this.options.onStatus('ok');
  }

  private async askNow(): Promise<void> {
    // A check that is under way may have had its answer before the other page saved.
    await this.checking;
    await this.check();
  }

  private fallBehind(): void {
    this.standing = 'behind';
    this.options.onStatus('behind');
  }

  private onCheckFailed(error: unknown): void {
    const isUrgent = !this.hasSettledLeftovers || hasProgress(this.draft.header);
    if (!isTemporary(error)) this.options.onStatus('failing');
    else if (!this.hasSettledLeftovers || this.standing === 'behind')
      this.options.onStatus('unloaded');
    // Otherwise the player's next input tries again. By the time of a retry they may have left.
    if (!isUrgent) return;
    this.schedule('check', this.checkRetryMs);
    this.checkRetryMs = Math.min(2 * this.checkRetryMs, LONGEST_CHECK_RETRY_MS);
  }

  /** Each commit repeats the unconfirmed ones, so on a slow connection they would pile up. */
  private async sendInTurn(): Promise<void> {
    if (this.commitsUnderWay > 0) this.schedule('send', SEND_DELAY_MS);
    else await this.send();
  }

  private schedule(work: 'send' | 'check', milliseconds: number): void {
    if (this.scheduled.has(work)) return;
    this.scheduled.add(work);
    this.options.later(() => {
      this.scheduled.delete(work);
      return work === 'check' ? this.check() : this.sendInTurn();
    }, milliseconds);
  }
}

/** During an upgrade, a process of release 0.1 answers these calls with `not_found`. */
const isTemporary = (error: unknown) =>
  error instanceof ServerError && (error.isRetryable || error.code === 'not_found');
