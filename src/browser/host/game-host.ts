import type { GameMessage } from '../messages.js';
import type { PlayConfig } from '../play-config.js';
import { answerCall, type CallHandlers } from './calls.js';
import { focusGameIfIdle } from './focus.js';
import type { Fullscreen } from './fullscreen.js';
import { GameFrame } from './game-frame.js';
import { page } from './page.js';
import { Pause } from './pause.js';
import type { PlayerSaves } from './player-saves.js';
import { SignInPrompt } from './sign-in-prompt.js';
import { ScreenWakeLock } from './wake-lock.js';
import { Zoom } from './zoom.js';

/** Runs one Game for one player, across the Game's reloads. */
export class GameHost {
  readonly pause = new Pause((paused) => this.frame?.send({ type: 'paused', paused }));
  private readonly wakeLock = new ScreenWakeLock();
  private readonly zoom = new Zoom();
  private readonly handlers: CallHandlers;
  private frame: GameFrame | undefined;
  private muted = false;

  constructor(
    private readonly config: PlayConfig,
    private readonly saves: PlayerSaves,
    fullscreen: Fullscreen,
  ) {
    const signIn = new SignInPrompt(config, this.pause);
    this.handlers = {
      ready: () => {
        page.loading.hidden = true;
      },
      gameplayStart: () => {
        this.wakeLock.hold(true);
      },
      gameplayStop: () => {
        this.wakeLock.hold(false);
      },
      requestFullscreen: () => fullscreen.enter(),
      getPlayer: () => config.player,
      requestSignIn: () => signIn.request(),
    };
  }

  start(url: URL): void {
    this.frame?.remove();
    this.wakeLock.hold(false);
    page.stopped.hidden = true;

    const boot = { saves: this.saves.snapshot(), muted: this.muted };
    const frame: GameFrame = new GameFrame(url, this.config.title, boot, {
      connected: () => {
        frame.send({ type: 'paused', paused: this.pause.isPaused });
        frame.send({ type: 'muted', muted: this.muted });
        focusGameIfIdle();
      },
      loaded: () => (page.loading.hidden = true),
      message: (message) => {
        if (frame === this.frame) this.receive(frame, message);
        else this.receiveLate(message);
      },
      reloaded: this.start.bind(this),
      responding: (isResponding) => (page.stopped.hidden = isResponding),
    });
    this.frame = frame;
    page.screen.append(frame.element);
  }

  setMuted(muted: boolean): void {
    this.muted = muted;
    this.frame?.send({ type: 'muted', muted });
  }

  private receive(frame: GameFrame, message: GameMessage): void {
    switch (message.type) {
      case 'call':
        void answerCall(this.handlers, message).then(frame.send.bind(frame));
        break;
      case 'save':
        this.saves.apply(message.area, message.changes);
        break;
      case 'listening':
        // The button would do nothing for a Game that does not listen.
        if (message.event === 'pause') page.pauseButton.hidden = false;
        break;
      case 'needs-width':
        this.zoom.fit(message.width);
        break;
    }
  }

  /** A save from before a reload that arrives after it. The new frame lacks it, so starts over. */
  private receiveLate(message: GameMessage): void {
    if (message.type !== 'save' || !this.frame) return;
    this.saves.apply(message.area, message.changes);
    this.start(this.frame.url);
  }
}
