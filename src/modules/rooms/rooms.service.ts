import { randomBytes, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { IsNull, MoreThan, Not } from 'typeorm';
import type { RoomWish } from '../../browser/room-protocol.js';
import { Clock, SECOND } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { hashSecret, randomSecret } from '../../platform/secrets.js';
import { lettersOf, userCodeFrom } from '../../platform/user-codes.js';
import { mayBeStaged } from '../plays/access/play.js';
import type { Play } from '../plays/access/play.js';
import { StagedChangesService } from '../versions/staged-changes.service.js';
import { Room } from './room.entity.js';
import { RoomErrors } from './rooms.errors.js';
import { Seat } from './seat.entity.js';
import { freeNumber } from './seating.js';
import { SeatsService } from './seats.service.js';

const CODE_LETTERS = 6;
/** How long a seat waits for its socket. It is short, as other players cannot see a reserved seat. */
const RESERVATION = 10 * SECOND;

type Capacity = Pick<Room, 'minPlayers' | 'maxPlayers'>;

/** Finds a play its room, and reserves a seat there. */
@Injectable()
export class RoomsService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly stagedChanges: StagedChangesService,
    private readonly seats: SeatsService,
  ) {}

  /** Gives the seat's key, or null if the room is full. */
  async enter(
    play: Play,
    holder: string,
    wish: RoomWish,
    lastKey: string | undefined,
  ): Promise<string | null> {
    const capacity = await this.capacityOf(play);
    await this.seats.sweep();
    const key = randomSecret();
    const { account, preview, credentialId, isEmbedded, player } = play;
    const visitor = {
      accountId: account?.id ?? null,
      preview,
      credentialId,
      isEmbedded,
      displayName: player.displayName,
      isGuest: player.isGuest,
    };
    const reservation = { keyHash: hashSecret(key), holder, visitor };
    const earlier =
      (lastKey ? await this.keepOrFree(play, wish, lastKey) : null) ??
      (await this.awaySeatOf(play, holder, wish));
    if (earlier?.holder !== holder) await this.freeHeldSeatAtLimit(play, holder);
    if (earlier && (await this.retake(play, earlier, reservation))) return key;

    return this.database.transaction(async () => {
      await this.assertMayHoldMore(play, holder);
      const room = await this.roomFor(play, wish, capacity);
      const taken = await this.seatRows.findBy({ roomId: room.id });
      if (taken.length >= capacity.maxPlayers) return null;
      await this.rooms.update(room.id, capacity);
      const awayUntil = this.clock.fromNow(RESERVATION);
      await this.seatRows.insert({
        ...reservation,
        id: randomUUID(),
        roomId: room.id,
        number: freeNumber(taken),
        epoch: 0,
        awayUntil,
      });
      return key;
    });
  }

  /** Returns the seat that has this key if it is in the room that is wanted, and otherwise frees it. */
  private async keepOrFree(play: Play, wish: RoomWish, key: string): Promise<Seat | null> {
    const seat = await this.seatRows.findOneBy({ keyHash: hashSecret(key) });
    if (!seat || (await this.isWanted(play, wish, seat))) return seat;
    await this.seats.leave(seat);
    return null;
  }

  private async isWanted(play: Play, wish: RoomWish, { id, roomId }: Seat): Promise<boolean> {
    const room = await this.rooms.findOneBy({ id: roomId, ...lobbyOf(play) });
    if (!room || wish.how === 'create') return false;
    if (wish.how === 'join') return room.code === lettersOf(wish.code);
    if (wish.how === 'quickMatch') return room.isPublic;
    // A tester who opens the link again starts afresh, unless another tab is still playing.
    const playing = { roomId, id: Not(id), serverId: Not(IsNull()) };
    return !room.isPublic && this.seatRows.existsBy(playing);
  }

  /** A signed-in player who opens an invitation on another device has no key to their empty seat. */
  private async awaySeatOf(play: Play, holder: string, wish: RoomWish): Promise<Seat | null> {
    if (!play.account || wish.how !== 'join') return null;
    const room = await this.roomWithCode(play, wish.code);
    const away = { holder, serverId: IsNull(), epoch: MoreThan(0) };
    return room && this.seatRows.findOneBy({ roomId: room.id, ...away });
  }

  /** Gives the seat a new key. False if another page took it first. */
  private retake(
    play: Play,
    { id, keyHash, holder }: Seat,
    reservation: Pick<Seat, 'keyHash' | 'holder' | 'visitor'>,
  ): Promise<boolean> {
    return this.database.transaction(async () => {
      if (holder !== reservation.holder) await this.assertMayHoldMore(play, reservation.holder);
      return (await this.seatRows.update({ id, keyHash }, reservation)).affected === 1;
    });
  }

  private roomWithCode(play: Play, code: string): Promise<Room | null> {
    return this.rooms.findOneBy({ ...lobbyOf(play), code: lettersOf(code) });
  }

  /** A preview of a staged version has the staged numbers. */
  private async capacityOf({ game, preview, versionId }: Play): Promise<Capacity> {
    const { minPlayers, maxPlayers } = mayBeStaged(preview)
      ? await this.stagedChanges.laidOver(game, versionId)
      : game;
    if (maxPlayers > 1) return { minPlayers, maxPlayers };
    throw RoomErrors.singlePlayerGame();
  }

  private seatLimitOf({ account }: Play): number {
    return this.settings[account ? 'LIMIT_ROOMS_PER_PLAYER' : 'LIMIT_ROOMS_PER_ADDRESS'];
  }

  /** A seat that is held for minutes must not keep its own player out of other rooms. */
  private async freeHeldSeatAtLimit(play: Play, holder: string): Promise<void> {
    if ((await this.seatRows.countBy({ holder })) < this.seatLimitOf(play)) return;
    const usualWait = this.clock.fromNow(this.settings.LIMIT_ROOM_AWAY_SECONDS * SECOND);
    const oldest = await this.seatRows.findOne({
      where: { holder, epoch: MoreThan(0), awayUntil: MoreThan(usualWait) },
      order: { awayUntil: 'ASC' },
    });
    if (oldest) await this.seats.leave(oldest);
  }

  private async assertMayHoldMore(play: Play, holder: string): Promise<void> {
    await this.database.lockName(`seats of ${holder}`);
    const limit = this.seatLimitOf(play);
    if ((await this.seatRows.countBy({ holder })) < limit) return;
    throw RoomErrors.tooManySeats({
      isGuest: !play.account,
      limit,
      seconds: this.settings.LIMIT_ROOM_AWAY_SECONDS,
    });
  }

  /** Returns an existing room, which it locks, or creates one. */
  private async roomFor(play: Play, wish: RoomWish, capacity: Capacity): Promise<Room> {
    if (wish.how === 'join') {
      const found = await this.roomWithCode(play, wish.code);
      const room = found && (await this.seats.lock(found.id));
      if (room) return room;
      throw RoomErrors.unknownRoomCode();
    }
    const isPublic = wish.how === 'quickMatch';
    const open = wish.how === 'create' ? null : await this.openRoom(play, capacity, isPublic);
    if (open) return open;
    if (wish.how === 'joinTester') throw RoomErrors.noOtherTester();
    return this.create(play, { ...capacity, isPublic });
  }

  /**
   * Finds the fullest room that has a free seat and a player who is not away. For a private room,
   * that player must be a tester whose link comes from the same credential.
   */
  private async openRoom(
    { game, versionId, preview, credentialId }: Play,
    { maxPlayers }: Capacity,
    isPublic: boolean,
  ): Promise<Room | null> {
    await this.database.lockName(`quick match ${game.id}`);
    const candidates = await this.database.query<{ id: string }>(
      `SELECT r.id FROM rooms r JOIN room_seats ON room_id = r.id
       WHERE game_id = $1 AND version_id = $2 AND is_preview = $3 AND is_public = $5
       GROUP BY r.id HAVING count(*) < $4
         AND bool_or((server_id IS NOT NULL OR epoch = 0) AND ($5 OR visitor->>'credentialId' = $6))
       ORDER BY count(*) DESC LIMIT 3`,
      [game.id, versionId, preview !== null, maxPlayers, isPublic, credentialId ?? null],
    );
    for (const { id } of candidates) {
      // A friend with its code may have filled it meanwhile.
      const room = await this.seats.lock(id);
      if (room && (await this.seatRows.countBy({ roomId: id })) < maxPlayers) return room;
    }
    return null;
  }

  private async create(play: Play, fields: Capacity & Pick<Room, 'isPublic'>): Promise<Room> {
    for (;;) {
      const code = lettersOf(userCodeFrom(randomBytes(8))).slice(0, CODE_LETTERS);
      const room = {
        ...fields,
        ...lobbyOf(play),
        id: randomUUID(),
        versionId: play.versionId,
        code,
        hostId: null,
        state: '[]',
        revision: 0,
      };
      if (await this.database.insertIfAbsent(Room, room)) return room;
    }
  }

  private get rooms() {
    return this.database.repository(Room);
  }

  private get seatRows() {
    return this.database.repository(Seat);
  }
}

/** Which rooms a play may join. Real plays meet across versions, and previews only within one. */
function lobbyOf({ game, preview, versionId }: Play) {
  return { gameId: game.id, isPreview: preview !== null, ...(preview && { versionId }) };
}
