import type {
  PlaytestSetup,
  RoomLimits,
  TestPlayer,
} from '../../../../../browser/playtest-protocol.js';
import type {
  RoomEvent,
  RoomChange,
  RoomSnapshot,
  StatePatch,
} from '../../../../../browser/room-protocol.js';
import { SECOND } from '../../../../../platform/clock.js';
import { bytesOf, freeNumber, patched, rosterOf } from '../../../../rooms/seating.js';
import type { SeatInRoster } from '../../../../rooms/seating.js';
import { TokenBucket, tooFast } from '../../../../rooms/token-bucket.js';
import { Refusal } from './refusal.js';

const CODE = 'PLYTST';

export interface RoomVisitor {
  player: TestPlayer;
  deliver(event: RoomEvent): void;
}

interface Seat extends SeatInRoster {
  holder: RoomVisitor;
  /** False between a reload and the Game's next call to enter. */
  isHeld: boolean;
  awaySince: number | undefined;
  messages: TokenBucket;
  stateChanges: TokenBucket;
}

/** The one room of a playtest. It follows the real rooms' rules and limits, on the Game's clock. */
export class ScratchRoom {
  /** Who has tried to enter, and who has been in it with somebody else. */
  readonly callers = new Set<RoomVisitor>();
  readonly accompanied = new Set<RoomVisitor>();
  private seats: Seat[] = [];
  private state: StatePatch = [];
  private hostId: string | null = null;
  private revision = 0;
  private lastSeq = 0;
  private seatsGiven = 0;

  constructor(
    private readonly game: Pick<PlaytestSetup, 'minPlayers' | 'maxPlayers'>,
    private readonly limits: RoomLimits,
    /** Several players all count as invited. */
    private readonly isInvited: boolean,
    private readonly now: () => number,
  ) {}

  enter(visitor: RoomVisitor, how: 'create' | 'join' | 'quickMatch', code?: string): RoomSnapshot {
    this.callers.add(visitor);
    const isKnown = code === undefined || code.trim().toUpperCase() === CODE;
    if (how === 'join' && !(isKnown && (this.isInvited || this.seats.length > 0)))
      throw new Refusal({ code: 'not_found', message: 'A playtest has no other room to join.' });
    if (this.game.maxPlayers < 2) {
      const message = "This Game's maxPlayers is 1. Raise it with update_game.";
      throw new Refusal({ code: 'invalid_argument', message });
    }
    // A player who is alone gets a new room, as they would on the site.
    if (how !== 'join' && !this.isInvited) this.leave(visitor);
    const seat = this.seatOf(visitor) ?? this.addSeat(visitor);
    if (seat.isHeld) visitor.deliver({ kind: 'closed', reason: 'You left the room.' });
    seat.isHeld = true;
    return this.connect(seat);
  }

  send(visitor: RoomVisitor, json: string, to?: string): void {
    const { messageBytes, messagesPerSecond } = this.limits;
    if (Buffer.byteLength(json) > messageBytes) {
      const message = `room.send takes at most ${messageBytes} bytes of JSON.`;
      throw new Refusal({ code: 'invalid_argument', message });
    }
    const seat = this.seatOf(visitor);
    if (!seat?.serverId) return;
    if (!seat.messages.take()) throw new Refusal(tooFast('messages', messagesPerSecond));
    const event = { kind: 'message', from: seat.id, seq: ++this.lastSeq, json } as const;
    for (const { id, holder } of this.connected)
      if (id !== seat.id && (to === undefined || id === to)) holder.deliver(event);
  }

  setState(visitor: RoomVisitor, patch: StatePatch): void {
    const { stateBytes, stateChangesPerSecond } = this.limits;
    const seat = this.seatOf(visitor);
    if (!seat?.serverId)
      throw new Refusal({ code: 'unavailable', message: 'The room is not connected.' });
    if (!seat.stateChanges.take())
      throw new Refusal(tooFast('changes of state', stateChangesPerSecond));
    const state = patched(this.state, patch);
    if (bytesOf(state) > stateBytes) {
      const message = `A room's state holds ${stateBytes} bytes. Store less.`;
      throw new Refusal({ code: 'quota_exceeded', message });
    }
    this.state = state;
    this.announce({ patch });
  }

  leave(visitor: RoomVisitor, reason = 'You left the room.'): void {
    const seat = this.seatOf(visitor);
    if (!seat) return;
    if (seat.isHeld) visitor.deliver({ kind: 'closed', reason });
    this.seats = this.seats.filter((one) => one !== seat);
    if (this.seats.length === 0) this.state = [];
    this.announce({ roster: this.roster() });
  }

  /** The seat waits for its player. After a reload, the Game has to ask for it again. */
  disconnect(visitor: RoomVisitor, cause: 'offline' | 'reload'): void {
    const seat = this.seatOf(visitor);
    if (!seat) return;
    if (cause === 'reload') seat.isHeld = false;
    if (!seat.serverId) return;
    Object.assign(seat, { serverId: null, awaySince: this.now() });
    if (seat.isHeld) visitor.deliver({ kind: 'disconnected' });
    this.announce({ roster: this.roster() });
  }

  reconnect(visitor: RoomVisitor): void {
    const seat = this.seatOf(visitor);
    if (seat?.isHeld && !seat.serverId)
      visitor.deliver({ kind: 'snapshot', snapshot: this.connect(seat) });
  }

  freeAbandonedSeats(): void {
    for (const { holder, awaySince = Infinity } of this.seats)
      if (this.now() - awaySince >= this.limits.awaySeconds * SECOND)
        this.leave(holder, 'The server could not be reached in time. Join again.');
  }

  private addSeat(holder: RoomVisitor): Seat {
    if (this.seats.length >= this.game.maxPlayers) {
      const message = `The room is full, as this Game's maxPlayers is ${this.game.maxPlayers}.`;
      throw new Refusal({ code: 'room_full', message });
    }
    const clock = { now: () => new Date(this.now()) };
    const seat = {
      id: `seat-${++this.seatsGiven}`,
      number: freeNumber(this.seats),
      epoch: 1,
      serverId: null,
      visitor: holder.player,
      holder,
      isHeld: false,
      awaySince: undefined,
      messages: new TokenBucket(this.limits.messagesPerSecond, clock),
      stateChanges: new TokenBucket(this.limits.stateChangesPerSecond, clock),
    };
    this.seats.push(seat);
    if (this.seats.length > 1) for (const one of this.seats) this.accompanied.add(one.holder);
    return seat;
  }

  private connect(seat: Seat): RoomSnapshot {
    Object.assign(seat, { serverId: 'playtest', awaySince: undefined });
    const roster = this.roster();
    this.announce({ roster }, seat);
    return { code: CODE, me: seat.id, revision: this.revision, roster, state: this.state };
  }

  private roster() {
    const roster = rosterOf({ ...this.game, hostId: this.hostId }, this.seats);
    this.hostId = roster.hostId;
    return roster;
  }

  private announce(change: Omit<RoomChange, 'revision'>, except?: Seat): void {
    const event = { kind: 'change', change: { ...change, revision: ++this.revision } } as const;
    for (const seat of this.connected) if (seat !== except) seat.holder.deliver(event);
  }

  private get connected(): Seat[] {
    return this.seats.filter(({ serverId }) => serverId);
  }

  private seatOf(visitor: RoomVisitor): Seat | undefined {
    return this.seats.find(({ holder }) => holder === visitor);
  }
}
