import { withPass } from '../frame-pass.js';
import type { GameMessage, HostMessage } from '../messages.js';
import type { PlayConfig } from '../play-config.js';
import { answerCall } from './calls.js';
import type { CallHandlers } from './calls.js';
import { Downloads } from './downloads.js';
import { focusGameIfIdle } from './focus.js';
import { GameFrame } from './game-frame.js';
import { gameUrlOf, isUnderLocalhost } from './game-url.js';
import { LoadProgress } from './load-progress.js';
import { page } from './page.js';
import type { Pause } from './pause.js';
import type { PlayObserver } from './play-observer.js';
import type { RecentErrors } from './reports/recent-errors.js';
import type { PlayerSaves } from './saves/player-saves.js';
import { ServerError } from './server.js';
import type { Server } from './server.js';
import { ScreenWakeLock } from './wake-lock.js';
import { Zoom } from './zoom.js';

const VERSION_TIMEOUT_MS = 10_000;
/** A server on the same machine has answered by then, if the browser can find it at all. */
const LOCALHOST_TIMEOUT_MS = 5000;

/** Handlers for every SDK call except those that GameHost answers itself. */
export type FeatureHandlers = Omit<CallHandlers, 'ready' | 'gameplayStart' | 'gameplayStop'>;

/** Runs one Game for one player, across the Game's reloads. */
export class GameHost {
  /** Called with the version that the Game is about to run, each time that it starts again. */
  onVersion: ((versionId: string) => void) | undefined;

  private readonly wakeLock = new ScreenWakeLock();
  private readonly zoom = new Zoom();
  private readonly downloads = new Downloads();
  private readonly progress: LoadProgress;
  private readonly handlers: CallHandlers;
  private frame: GameFrame | undefined;
  private muted = false;
  /** Grows each time that another save takes the place of the one that the Game was running on. */
  private saveGeneration = 0;

  constructor(
    private readonly config: PlayConfig,
    private readonly server: Server,
    private readonly saves: PlayerSaves,
    readonly pause: Pause,
    private readonly errors: RecentErrors,
    private readonly observer: PlayObserver,
    featureHandlers: FeatureHandlers,
    /** Called before the Game's frame is removed or replaced. */
    private readonly onUnload: () => void,
  ) {
    this.progress = new LoadProgress(config.bytes);
    saves.onReplaced = () => {
      this.saveGeneration++;
      if (!this.frame) return;
      // The old frame goes at once, so that the player does not play on in it.
      this.frame.remove();
      void this.reload(this.frame, this.frame.url);
    };
    pause.listen((paused) => this.frame?.send({ type: 'paused', paused }));
    this.handlers = {
      ...featureHandlers,
      ready: () => {
        observer.noteLoading('ready');
        page.loading.hidden = true;
        this.progress.end();
      },
      gameplayStart: () => {
        this.wakeLock.hold(true);
      },
      gameplayStop: () => {
        this.wakeLock.hold(false);
      },
    };
  }

  start(url: URL): void {
    this.onUnload();
    this.frame?.remove();
    this.wakeLock.hold(false);
    page.stopped.hidden = true;

    const { saveGeneration } = this;
    const boot = {
      saves: this.saves.toBootData(),
      muted: this.muted,
      maySnapshot: this.config.maySnapshot,
      playerId: this.config.player.id,
      siteOrigin: location.origin,
      hidesIndexedDb: this.config.hidesIndexedDb,
    };
    const unreachable = setTimeout(() => {
      if (!isUnderLocalhost(url) || frame !== this.frame) return;
      this.progress.end();
      page.stopped.hidden = true;
      page.unreachable.hidden = false;
    }, LOCALHOST_TIMEOUT_MS);
    const frame: GameFrame = new GameFrame(url, this.config.title, boot, {
      connected: () => {
        clearTimeout(unreachable);
        page.unreachable.hidden = true;
        frame.send({ type: 'paused', paused: this.pause.isPaused });
        frame.send({ type: 'muted', muted: this.muted });
        focusGameIfIdle();
      },
      loaded: () => {
        page.loading.hidden = true;
        this.observer.noteLoading('page');
      },
      message: (message) => {
        // A Game often saves as it unloads, which would put the replaced save back.
        if (saveGeneration !== this.saveGeneration) return;
        if (frame === this.frame) this.receive(frame, message);
        else this.receiveLate(message);
      },
      reloaded: (next) => void this.reload(frame, next),
      responding: (isResponding) =>
        (page.stopped.hidden = isResponding || !page.unreachable.hidden),
    });
    this.frame = frame;
    page.screen.append(frame.element);
  }

  /** Removes the Game permanently, and shows the player why. */
  end(reason: string): void {
    this.onUnload();
    this.frame?.remove();
    this.frame = undefined;
    this.wakeLock.hold(false);
    this.progress.end();
    page.endedReason.textContent = reason;
    page.ended.hidden = false;
  }

  /**
   * A new page brings the release's notes, and counts as a play of it. But a save that could not be
   * stored exists only in this page, and then the Game alone starts again.
   */
  async loadLive(): Promise<void> {
    const isStored = await this.saves.flush();
    if (isStored || !this.frame) location.reload();
    else await this.reload(this.frame, gameUrlOf(this.config));
  }

  send(message: HostMessage): void {
    this.frame?.send(message);
  }

  setMuted(muted: boolean): void {
    this.muted = muted;
    this.frame?.send({ type: 'muted', muted });
  }

  /** A reload runs whichever version is live by then, which may need a new pass. */
  private async reload(frame: GameFrame, url: URL): Promise<void> {
    this.observer.noteReload();
    // A preview keeps the pass that it was opened with.
    const { preview, documentPath } = this.config;
    let passQuery = preview ? new URL(documentPath, url).search : '';
    try {
      const current = await this.server.call('version', {}, VERSION_TIMEOUT_MS);
      this.errors.noteReload(current.versionId);
      this.onVersion?.(current.versionId);
      if (current.versionId !== this.config.versionId) this.observer.stop();
      passQuery = current.passQuery ?? passQuery;
    } catch (error) {
      if (error instanceof ServerError && !error.isRetryable) this.end(error.messageForPeople);
    }
    if (frame === this.frame) this.start(withPass(url, passQuery));
  }

  private receive(frame: GameFrame, message: GameMessage): void {
    this.observer.receive(message);
    switch (message.type) {
      case 'call':
        void answerCall(this.handlers, message).then((answer) => {
          this.observer.noteAnswer(message, answer);
          frame.send(answer);
        });
        break;
      case 'save':
        this.saves.apply(message.area, message.changes);
        break;
      case 'input':
        this.saves.noteInput();
        break;
      case 'listening':
        // Show the Pause button only for a Game that listens for `pause`. Otherwise it would do
        // nothing.
        if (message.event === 'pause') page.pauseButton.hidden = false;
        break;
      case 'error':
        this.errors.add(message.message, message.line);
        break;
      case 'download':
        this.downloads.offer(message.name, message.file);
        break;
      case 'progress':
        this.progress.show(message.bytes, message.isLoading);
        break;
      case 'needs-width':
        this.zoom.fit(message.width);
        break;
    }
  }

  /**
   * Handles a message from a frame that was already replaced. The new frame started without a save
   * that arrives this late, so the save is applied and the Game is restarted.
   */
  private receiveLate(message: GameMessage): void {
    if (message.type !== 'save' || !this.frame) return;
    this.saves.apply(message.area, message.changes);
    this.start(this.frame.url);
  }
}
