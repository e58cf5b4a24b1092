import { folderIn } from '../game-folder.js';
import { BOOT_PREFIX, type BootData, type GameMessage, type HostMessage } from '../messages.js';
import { readGameMessage, readHandshake } from './untrusted.js';

const SANDBOX_FLAGS =
  'allow-scripts allow-pointer-lock allow-forms allow-modals allow-orientation-lock';
/** Each has a `*`, because in Firefox a bare name never matches a frame whose origin is opaque. */
const FEATURES = [
  'accelerometer',
  'autoplay',
  'clipboard-write',
  'fullscreen',
  'gamepad',
  'gyroscope',
  'magnetometer',
  'screen-wake-lock',
];
const PING_TIMEOUT_MS = 4000;

export interface FrameListener {
  connected(): void;
  loaded(): void;
  message(message: GameMessage): void;
  /** The Game reloaded itself, and needs a new frame at this URL. */
  reloaded(url: URL): void;
  /** False when the frame shows something other than the Game, such as a browser's error page. */
  responding(isResponding: boolean): void;
}

/**
 * A sandboxed iframe that runs one load of the Game, and the host page's end of its message
 * channel.
 */
export class GameFrame {
  readonly element = document.createElement('iframe');
  private readonly lifetime = new AbortController();
  private port: MessagePort | undefined;
  private pingTimer: number | undefined;

  constructor(
    readonly url: URL,
    title: string,
    boot: BootData,
    private readonly listener: FrameListener,
  ) {
    const { element } = this;
    // On the page's own origin, `allow-same-origin` would let the Game act as the player.
    element.sandbox.value =
      SANDBOX_FLAGS + (url.origin === location.origin ? '' : ' allow-same-origin');
    element.allow = FEATURES.map((feature) => `${feature} *`).join('; ');
    // The page's URL may hold a test token.
    element.referrerPolicy = 'no-referrer';
    element.title = title;
    element.name = BOOT_PREFIX + JSON.stringify(boot);
    element.src = url.href;

    const { signal } = this.lifetime;
    window.addEventListener('message', this.onHandshake.bind(this), { signal });
    element.addEventListener('load', this.onLoad.bind(this), { signal });
  }

  send(message: HostMessage): void {
    this.port?.postMessage(message);
  }

  /** The port stays open: the document's last saves may still be on their way. */
  remove(): void {
    this.lifetime.abort();
    clearTimeout(this.pingTimer);
    // In an embed, the focus would otherwise fall to the page around it.
    if (window.parent !== window && document.hasFocus()) window.focus();
    this.element.remove();
  }

  private onHandshake({ source, data, ports: [port] }: MessageEvent<unknown>): void {
    if (!source || source !== this.element.contentWindow) return;
    const handshake = readHandshake(data);
    if (handshake?.type === 'connect' && port && !this.port) {
      this.port = port;
      port.onmessage = this.onPortMessage.bind(this);
      // The load event may have fired before there was a port to send its ping on, so ping again.
      this.send({ type: 'ping' });
      this.listener.connected();
    } else if (handshake?.type === 'restart' && this.port) {
      const url = new URL(this.url);
      const folder = folderIn(url.pathname);
      url.pathname = folder + handshake.path;
      if (!url.pathname.startsWith(folder)) url.pathname = folder;
      url.search = handshake.search;
      url.hash = handshake.hash;
      this.listener.reloaded(url);
    }
  }

  private onPortMessage({ data }: MessageEvent<unknown>): void {
    const message = readGameMessage(data);
    if (message?.type === 'pong') {
      clearTimeout(this.pingTimer);
      this.listener.responding(true);
    } else if (message) {
      this.listener.message(message);
    }
  }

  private onLoad(): void {
    this.listener.loaded();
    clearTimeout(this.pingTimer);
    this.pingTimer = setTimeout(() => {
      this.listener.responding(false);
    }, PING_TIMEOUT_MS);
    this.send({ type: 'ping' });
  }
}
