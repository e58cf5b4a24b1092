import { io } from 'socket.io-client';
import type { Socket } from 'socket.io-client';
import type { MatchSnapshot, WatchEvents, WatchPath } from '../../match-protocol.js';

/** How often to ask without a socket. With one, asking is only for a lost event. */
const POLL_MS = { alone: 4000, connected: 30_000 };

/** Calls `refresh` whenever a match may have changed. */
export class MatchWatch {
  private readonly socket: Socket<WatchEvents, object>;
  private readonly lifetime = new AbortController();
  private timer: number | undefined;

  constructor(
    private match: MatchSnapshot,
    private watchKey: string,
    private readonly refresh: () => void,
  ) {
    this.socket = io({
      path: '/api/play/matches/socket' satisfies WatchPath,
      transports: ['websocket'],
      auth: (send) => {
        send({ watchKey: this.watchKey });
      },
      forceNew: true,
      reconnectionDelay: 250,
      reconnectionDelayMax: 10_000,
    });
    this.socket
      .on('connect', refresh)
      .on('disconnect', this.wait.bind(this))
      .on('changed', (revision) => {
        if (revision > this.match.revision) refresh();
      });
    const { signal } = this.lifetime;
    document.addEventListener('visibilitychange', this.poll.bind(this), { signal });
    window.addEventListener('online', this.poll.bind(this), { signal });
    this.wait();
  }

  note(match: MatchSnapshot, watchKey = this.watchKey): void {
    [this.match, this.watchKey] = [match, watchKey];
    if (match.status === 'over') this.close();
    else this.wait();
  }

  close(): void {
    this.lifetime.abort();
    clearTimeout(this.timer);
    this.socket.off().disconnect();
  }

  private poll(): void {
    if (!document.hidden) this.refresh();
    this.wait();
  }

  /** Asking also ends a turn whose time is up. */
  private wait(): void {
    if (this.lifetime.signal.aborted) return;
    const usual = this.socket.connected ? POLL_MS.connected : POLL_MS.alone;
    const untilDeadline = Math.max(
      (this.match.deadline ?? Infinity) - Date.now(),
      POLL_MS.alone / 2,
    );
    clearTimeout(this.timer);
    this.timer = setTimeout(this.poll.bind(this), Math.min(usual, untilDeadline));
  }
}
