import type { PlayConfig } from '../../play-config.js';
import type { RoomEvent, RoomSnapshot, RoomWish, StatePatch } from '../../room-protocol.js';
import { SdkError } from '../../sdk-error.js';
import type { HandlersFor } from '../calls.js';
import type { Server } from '../server.js';
import { isListOfChanges } from '../untrusted.js';
import { InviteLink } from '../invite-link.js';
import type { RoomSocket } from './room-socket.js';
import { SeatHold } from './seat-hold.js';
import { SeatKeys } from './seat-keys.js';

const LEFT = 'You left the room.';
/**
 * Two tabs of a test link that open together both find no room, and both fall back on `create()`.
 * So a `create()` this soon after a failed `join()` looks for the other tab once more.
 */
const FALLBACK_MS = 2000;

const byteLength = (text: string) => new TextEncoder().encode(text).length;

/**
 * Manages the page's current room. The seat key and the socket stay here, out of the Game's reach.
 */
export class Rooms {
  readonly handlers: HandlersFor<'rooms' | 'room'> = {
    'rooms.create': () => this.create(),
    'rooms.join': (args) => this.join(args),
    'rooms.quickMatch': () => this.enter({ how: 'quickMatch' }),
    'room.send': (args) => {
      this.send(args);
    },
    'room.setState': (args) => this.setState(args),
    'room.leave': () => this.leave(),
  };

  private readonly inviteLink: InviteLink;
  private readonly seatKeys: SeatKeys;
  private readonly seatHold = new SeatHold((reason) => this.current?.hold(reason));
  private fallbackUntil = 0;
  private current: RoomSocket | undefined;
  private isEntering = false;
  private leaving: Promise<void> | undefined;

  constructor(
    private readonly config: PlayConfig,
    private readonly server: Server,
    private readonly sendToGame: (event: RoomEvent) => void,
  ) {
    this.inviteLink = new InviteLink(config.title, 'room');
    this.seatKeys = new SeatKeys(config);
  }

  get isInRoom(): boolean {
    return this.current !== undefined;
  }

  private create(): Promise<RoomSnapshot> {
    const isFallback = performance.now() < this.fallbackUntil;
    this.fallbackUntil = 0;
    return this.enter({ how: isFallback ? 'joinTesterOrCreate' : 'create' });
  }

  private async join([code = this.inviteLink.code]: unknown[]): Promise<RoomSnapshot> {
    if (code === null) return this.joinUninvited();
    if (typeof code !== 'string')
      throw new SdkError('invalid_argument', "A room's code is a string.");
    try {
      return await this.enter({ how: 'join', code });
    } catch (error) {
      const reason = code === this.inviteLink.code && (error as { code?: string }).code;
      if (reason === 'not_found') this.inviteLink.explainEnded();
      if (reason === 'room_full') this.inviteLink.explainFull();
      throw error;
    }
  }

  /** A test link is its own invitation, so that a Game can be tested by opening it in two tabs. */
  private async joinUninvited(): Promise<RoomSnapshot> {
    if (this.config.preview === 'test') {
      try {
        return await this.enter({ how: 'joinTester' });
      } catch {
        this.fallbackUntil = performance.now() + FALLBACK_MS;
      }
    }
    throw new SdkError('not_found', 'This page was not opened from an invitation.');
  }

  private async enter(wish: RoomWish): Promise<RoomSnapshot> {
    if (this.isEntering)
      throw new SdkError(
        'rate_limited',
        'The Game is already entering a room. Wait for that call.',
      );
    this.isEntering = true;
    try {
      this.disconnect();
      await this.leaving;
      // Loaded on demand, because most Games never use rooms.
      const { RoomSocket } = await import('./room-socket.js');
      const seatKey = await this.reserve(wish);
      return await new Promise((resolve, reject) => {
        let hasEntered = false;
        this.current = new RoomSocket(seatKey, this.config.roomLimits, (event) => {
          if (hasEntered) this.sendToGame(event);
          if (event.kind === 'snapshot') {
            hasEntered = true;
            this.seatKeys.share(event.snapshot.code);
            this.inviteLink.show(event.snapshot.code);
            this.seatHold.setRoster(event.snapshot.roster);
            resolve(event.snapshot);
          } else if (event.kind === 'change' && event.change.roster) {
            this.seatHold.setRoster(event.change.roster);
          } else if (event.kind === 'closed') {
            this.current = undefined;
            this.seatKeys.release();
            this.inviteLink.hide();
            reject(new SdkError('unavailable', event.reason));
          }
        });
      });
    } finally {
      this.isEntering = false;
    }
  }

  /** Returns the key of a seat: the one that this browser had in the room, if no tab is using it. */
  private async reserve(wish: RoomWish): Promise<string> {
    const code = wish.how === 'join' ? wish.code : this.inviteLink.code;
    const others =
      code === null && wish.how !== 'joinTester' ? [] : this.seatKeys.ofOtherTabs(code);
    const ask = async (earlierKey: string | undefined) => {
      const { seatKey } = await this.server.call('rooms/enter', { ...wish, seatKey: earlierKey });
      if (seatKey) this.seatKeys.replace(earlierKey, seatKey);
      return seatKey;
    };
    const seatKey =
      (await ask(await this.seatKeys.choose(others))) ??
      // With no seat free, a player who opens the invitation again moves here from their other tab.
      (others[0] && (await ask(others[0].id)));
    if (seatKey) return seatKey;
    throw new SdkError('room_full', 'That room is full. Try again when somebody leaves.');
  }

  /** A message sent while reconnecting is dropped, because it would be stale on arrival. */
  private send([json, to]: unknown[]): void {
    const limit = this.config.roomLimits.messageBytes;
    if (
      typeof json !== 'string' ||
      byteLength(json) > limit ||
      (to !== undefined && (typeof to !== 'string' || to.length > 36))
    ) {
      throw new SdkError(
        'invalid_argument',
        `room.send takes at most ${limit} bytes of JSON, and optionally one player's id.`,
      );
    }
    if (this.current?.isSeated) this.current.socket.emit('send', { json, to });
  }

  private async setState([patch]: unknown[]): Promise<void> {
    const limit = this.config.roomLimits.stateBytes;
    if (!isListOfChanges(patch))
      throw new SdkError('invalid_argument', 'room.setState takes an object.');
    const changes: StatePatch = patch.map(([key, json]) => [key, json]);
    if (byteLength(changes.flat().join('')) > limit)
      throw new SdkError('quota_exceeded', `A room's state holds ${limit} bytes. Store less.`);
    const lost = new SdkError(
      'unavailable',
      'The room is not connected, so the state may not have changed.',
    );
    if (!this.current?.isSeated) throw lost;
    const { refusal } = await this.current.socket.emitWithAck('setState', changes).catch(() => {
      throw lost;
    });
    if (refusal) throw new SdkError(refusal.code, refusal.message);
  }

  private async leave(): Promise<void> {
    this.inviteLink.setCode(null);
    this.seatKeys.unshare();
    await (this.leaving = this.current?.leave(LEFT) ?? this.leaving);
  }

  /** Closes the socket but keeps the seat, so that a Game that reloads itself can rejoin. */
  disconnect(): void {
    this.current?.close(LEFT);
  }
}
