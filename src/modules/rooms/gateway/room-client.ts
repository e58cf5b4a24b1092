import { Mutex } from 'async-mutex';
import type { Socket } from 'socket.io';
import type {
  HoldReason,
  PageEvents,
  RoomRefusal,
  ServerEvents,
} from '../../../browser/room-protocol.js';
import { Clock } from '../../../platform/clock.js';
import { Settings } from '../../../platform/config/settings.js';
import { RequestContext, runFor } from '../../../platform/request-context.js';
import type { GameAccess } from '../../policy/game-access.js';
import type { Room } from '../room.entity.js';
import type { Seat, SeatConnection } from '../seat.entity.js';
import { TokenBucket } from '../token-bucket.js';

export type RoomSocket = Socket<PageEvents, ServerEvents, never, { client: RoomClient }>;

const MAX_UNREAD_BYTES = 1024 * 1024;
const MAX_QUEUED = 200;
/** A client that goes on sending at this many times its limit is cut off. */
const FLOOD_FACTOR = 10;

/** One socket, and what this process knows of its seat. */
export class RoomClient {
  /** Known before the seat is attached, so that the heartbeat does not take it for abandoned. */
  seatId: string | undefined;
  seated: (SeatConnection & Pick<Seat, 'visitor'> & Pick<Room, 'gameId'>) | undefined;
  /** The policy's last answer, and when to ask again even without an event. */
  access: GameAccess | undefined;
  accessDueAt: Date | undefined;
  /** Set while the page asks for its seat to wait longer if this socket drops. */
  holdReason: HoldReason | undefined;
  /** Its tenant is the seat's holder, once that is known. */
  readonly context = new RequestContext(undefined, 'unseated sockets');
  readonly messages: TokenBucket;
  readonly stateChanges: TokenBucket;
  private readonly refusals: TokenBucket;
  private sent = 0;
  private queued = 0;
  private readonly mutex = new Mutex();

  constructor(
    readonly socket: RoomSocket,
    settings: Settings,
    clock: Clock,
  ) {
    this.messages = new TokenBucket(settings.LIMIT_ROOM_MESSAGES_PER_SECOND, clock);
    this.stateChanges = new TokenBucket(settings.LIMIT_ROOM_STATE_CHANGES_PER_SECOND, clock);
    this.refusals = new TokenBucket(1, clock);
    const limits =
      settings.LIMIT_ROOM_MESSAGES_PER_SECOND + settings.LIMIT_ROOM_STATE_CHANGES_PER_SECOND;
    this.watchTraffic(new TokenBucket(FLOOD_FACTOR * limits, clock));
  }

  get isBehind(): boolean {
    return this.queued > MAX_QUEUED;
  }

  /** The next message number. It includes the epoch, so it keeps rising after a reconnection. */
  nextSeq({ epoch }: SeatConnection): number {
    return (epoch - 1) * 2 ** 32 + ++this.sent;
  }

  /** Keeps a player's messages and state changes in the order that they were sent.  */
  runInOrder(work: () => Promise<void> | void): Promise<void> {
    this.queued++;
    return this.mutex.runExclusive(() => runFor(this.context, work)).finally(() => this.queued--);
  }

  /** Like `runInOrder`, but runs at once if nothing is waiting. */
  runInOrderNow(work: () => void): void {
    if (this.queued === 0) runFor(this.context, work);
    else void this.runInOrder(work);
  }

  refuse(refusal: RoomRefusal): void {
    if (this.refusals.take()) this.socket.emit('refusal', refusal);
  }

  /** The page then reconnects, and gets its seat back if it can. */
  drop(): void {
    this.socket.conn.close(true);
  }

  close(reason: string): void {
    this.socket.emit('closed', reason);
    this.socket.disconnect(true);
  }

  private watchTraffic(packets: TokenBucket): void {
    let unread = 0;
    const { conn } = this.socket;
    conn.on('packet', () => {
      if (!packets.take()) this.close('The Game sent far too many messages. Send fewer.');
    });
    conn.on('packetCreate', ({ data }: { data?: string }) => {
      if ((unread += data?.length ?? 0) > MAX_UNREAD_BYTES) this.drop();
    });
    conn.on('flush', () => (unread = 0));
  }
}
