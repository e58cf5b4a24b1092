import { io, type Socket } from 'socket.io-client';
import type { PlayConfig } from '../../play-config.js';
import type { RoomEvent, HoldReason, PageEvents, ServerEvents } from '../../room-protocol.js';
import { waitAtMost } from '../with-timeout.js';

const LEAVE_TIMEOUT_MS = 2000;

/**
 * The socket for one seat in a room. It reconnects, and delivers changes in order with no
 * duplicates.
 */
export class RoomSocket {
  readonly socket: Socket<ServerEvents, PageEvents>;
  /** Undefined until a snapshot comes on this connection. */
  private revision: number | undefined;
  private buffered: RoomEvent[] = [];
  private giveUpTimer: number | undefined;
  private holdReason: HoldReason | null = null;
  private readonly lifetime = new AbortController();

  constructor(
    seatKey: string,
    private readonly limits: PlayConfig['roomLimits'],
    private readonly onEvent: (event: RoomEvent) => void,
  ) {
    this.socket = io({
      path: '/api/play/rooms/socket',
      transports: ['websocket'],
      auth: { seatKey },
      forceNew: true,
      reconnectionDelay: 250,
      reconnectionDelayMax: 2000,
      timeout: 5000,
    });
    this.socket
      .on('snapshot', (snapshot) => {
        this.stopGiveUpTimer();
        if (this.holdReason) this.socket.emit('hold', this.holdReason);
        this.revision = snapshot.revision;
        onEvent({ kind: 'snapshot', snapshot });
        // Deferred, so that the Game can receive its Room object and add listeners first.
        setTimeout(() => {
          for (const event of this.buffered.splice(0)) this.deliver(event);
        });
      })
      .on('change', (change) => {
        this.receive({ kind: 'change', change });
      })
      .on('message', (from, seq, json) => {
        this.receive({ kind: 'message', from, seq, json });
      })
      .on('revision', (revision) => {
        if (revision > (this.revision ?? Infinity)) this.socket.emit('sync');
      })
      .on('refusal', (refusal) => {
        onEvent({ kind: 'refusal', refusal });
      })
      .on('closed', (reason) => {
        this.close(reason);
      })
      .on('disconnect', () => {
        this.revision = undefined;
        onEvent({ kind: 'disconnected' });
        this.startGiveUpTimer();
      });
    this.startGiveUpTimer();
    // A phone freezes a hidden page, so that time must not count as failed attempts to reconnect.
    const restartGiveUpTimer = () => {
      this.stopGiveUpTimer();
      if (!this.isSeated) this.startGiveUpTimer();
    };
    const { signal } = this.lifetime;
    document.addEventListener('visibilitychange', restartGiveUpTimer, { signal });
  }

  /** Asks the server to keep the seat for minutes, and not seconds, if the connection drops. */
  hold(reason: HoldReason | null): void {
    if (reason === this.holdReason) return;
    this.holdReason = reason;
    if (this.socket.connected) this.socket.emit('hold', reason);
  }

  get isSeated(): boolean {
    return this.revision !== undefined;
  }

  close(reason: string): void {
    this.stopListening(reason);
    this.socket.disconnect();
  }

  /**
   * Waits for the server to disconnect, which it does once the seat is free. Disconnecting first
   * could lose the `leave` message.
   */
  async leave(reason: string): Promise<void> {
    this.stopListening(reason);
    if (this.socket.connected) {
      const left = new Promise((resolve) => this.socket.once('disconnect', resolve).emit('leave'));
      await waitAtMost(left, LEAVE_TIMEOUT_MS);
    }
    this.socket.disconnect();
  }

  private stopListening(reason: string): void {
    this.stopGiveUpTimer();
    this.lifetime.abort();
    this.socket.off();
    this.buffered = [];
    this.onEvent({ kind: 'closed', reason });
  }

  private receive(event: RoomEvent): void {
    if (!this.isSeated || this.buffered.length > 0) this.buffered.push(event);
    else this.deliver(event);
  }

  private deliver(event: RoomEvent): void {
    if (event.kind === 'change') {
      const ahead = event.change.revision - (this.revision ?? Infinity);
      if (ahead > 1) this.socket.emit('sync');
      if (ahead !== 1) return;
      this.revision = event.change.revision;
    }
    this.onEvent(event);
  }

  private startGiveUpTimer(): void {
    const { awaySeconds, holdSeconds } = this.limits;
    const seconds = Math.max(awaySeconds, document.hidden ? holdSeconds : 0);
    this.giveUpTimer ??= setTimeout(() => {
      this.close('The server could not be reached in time. Join again.');
    }, seconds * 1000);
  }

  private stopGiveUpTimer(): void {
    clearTimeout(this.giveUpTimer);
    this.giveUpTimer = undefined;
  }
}
