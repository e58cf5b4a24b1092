import type { BootData } from '../../messages.js';
import type { PlayConfig } from '../../play-config.js';
import { SaveArea, type SaveAreaName, type SaveChange } from '../../saves/save-area.js';
import { page } from '../page.js';
import type { Pause } from '../pause.js';
import type { Server } from '../server.js';
import { accountHome } from './account-home.js';
import { BrowserHome } from './browser-home.js';
import { IndexedDbStore } from './device-store.js';
import { Drafts } from './drafts.js';
import { EarlierSaves } from './earlier-saves.js';
import { safariWarning } from './safari-warning.js';
import { DeviceBackend, SessionStorageBackend, type SaveBackend } from './save-backends.js';
import { SavePrompts } from './save-prompts.js';
import { SaveSync, type SyncStatus } from './save-sync.js';

const COOKIE_LIMIT_BYTES = 32 * 1024;
/** How long the Game waits for its save, before it starts without. */
const PATIENCE_MS = 8000;
/**
 * How long writes are sent without delay once the page starts to close. It is a timeout because a
 * Game's `beforeunload` prompt can cancel the closing, and no event reports that.
 */
const LEAVING_MS = 500;

/** The storage key prefix. It uses only ids from the server, so a Game cannot reach other saves. */
function scopeOf({ gameId, preview }: PlayConfig, who: string): string {
  return [gameId, preview ? 'scratch' : 'real', who].join('/');
}

/** The authoritative copy of one player's saves in one Game. The frame holds a mirror. */
export class PlayerSaves {
  /** Called when another save has taken the place of the one that the Game is running on. */
  onReplaced: (() => void) | undefined;

  private readonly store = new IndexedDbStore();
  private readonly scope: string;
  private readonly sync: SaveSync;
  private readonly prompts: SavePrompts;
  private readonly warnGuest: (() => void) | undefined;
  private browserAreas!: Record<'session' | 'cookies', SaveArea>;
  private stopWaiting: (() => void) | undefined;
  private leavingUntil = 0;

  private constructor(
    private readonly config: PlayConfig,
    server: Server,
    pause: Pause,
    /** A restart would take the player out of their room, so it then waits until they ask. */
    private readonly isInRoom: () => boolean,
  ) {
    const { player, preview } = config;
    const isInAccount = !player.isGuest && !preview;
    this.scope = scopeOf(config, player.isGuest ? 'guest' : player.id);
    const home = isInAccount ? accountHome(server) : new BrowserHome(this.store, this.scope);
    this.prompts = new SavePrompts(pause, isInAccount, () => {
      void this.sync.check({ isAskedFor: true });
    });
    this.sync = new SaveSync({
      home,
      drafts: new Drafts(this.store, this.scope),
      guestScope: isInAccount ? scopeOf(config, 'guest') : undefined,
      limitBytes: config.saveLimitBytes,
      choose: (conflict) => this.prompts.choose(conflict),
      onStatus: this.onStatus.bind(this),
      onReplaced: () => {
        if (!this.onReplaced) return;
        this.prompts.note('The Game has started again, with your other save.');
        this.onReplaced();
      },
      onMovedToAccount: () => {
        location.reload();
      },
      mayInterrupt: () => !isInRoom(),
      later: (work, milliseconds) => setTimeout(() => void work(), milliseconds),
    });
    new EarlierSaves(home, this.sync, pause);
    // The warning offers an account, which an embed's save cannot move to.
    if (player.isGuest && !preview && !config.isEmbedded) this.warnGuest = safariWarning();
    this.watchPage();
  }

  /** Resolves when the Game can start. Saves that cannot be stored last until the page closes. */
  static async load(
    config: PlayConfig,
    server: Server,
    pause: Pause,
    isInRoom: () => boolean,
  ): Promise<PlayerSaves> {
    const saves = new PlayerSaves(config, server, pause, isInRoom);
    const { store, scope } = saves;
    const [session, cookies] = await Promise.all([
      openArea(new SessionStorageBackend(`${scope}/session`), config.saveLimitBytes),
      openArea(new DeviceBackend(store, `${scope}/cookies`), COOKIE_LIMIT_BYTES),
      saves.waitForSave(),
    ]);
    saves.browserAreas = { session, cookies };
    return saves;
  }

  /** Drops changes that exceed the quota. Only a Game that bypasses the runtime can send those. */
  apply(area: SaveAreaName, changes: SaveChange[]): void {
    if (area !== 'local') {
      this.browserAreas[area].apply(changes);
      return;
    }
    this.sync.write(changes);
    if (performance.now() < this.leavingUntil) void this.sync.send();
    this.warnGuest?.();
  }

  /** Resolves to whether all that the Game has saved so far would outlive this page. */
  async flush(): Promise<boolean> {
    return (await this.sync.flush()) && page.unsaved.hidden;
  }

  noteInput(): void {
    this.sync.noteInput();
  }

  toBootData(): BootData['saves'] {
    const copy = (area: SaveArea) => ({ entries: area.entries(), limitBytes: area.limitBytes });
    return {
      local: { entries: this.sync.entries(), limitBytes: this.config.saveLimitBytes },
      session: copy(this.browserAreas.session),
      cookies: copy(this.browserAreas.cookies),
    };
  }

  private waitForSave(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setInterval(() => {
        if (this.prompts.isAsking) return;
        this.stopWaiting?.();
        this.prompts.showStatus('unloaded', false);
      }, PATIENCE_MS);
      this.stopWaiting = () => {
        clearInterval(timer);
        this.stopWaiting = undefined;
        resolve();
      };
      void this.sync.check();
    });
  }

  private onStatus(status: SyncStatus, reason?: string): void {
    // The first attempt to load may fail and the next one work, so the Game goes on waiting.
    if (status === 'unloaded' && this.stopWaiting) return;
    this.stopWaiting?.();
    this.prompts.showStatus(status, !this.isInRoom(), reason);
  }

  private watchPage(): void {
    // Games often save as the page closes, when there is no time to batch writes, so send at once.
    const leave = () => {
      this.leavingUntil = performance.now() + LEAVING_MS;
      void this.sync.send();
    };
    window.addEventListener('beforeunload', leave);
    document.addEventListener('visibilitychange', () => {
      if (document.hidden) leave();
      else void this.sync.check();
    });
    window.addEventListener('pagehide', () => {
      this.sync.tidy();
    });
    window.addEventListener('online', () => void this.sync.send());
  }
}

async function openArea(backend: SaveBackend, limitBytes: number): Promise<SaveArea> {
  const entries = await backend.load().catch(() => []);
  return new SaveArea(entries, limitBytes, (changes) => {
    backend.write(changes).catch(() => (page.unsaved.hidden = false));
  });
}
