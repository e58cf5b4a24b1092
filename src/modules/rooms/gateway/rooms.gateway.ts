import { Inject } from '@nestjs/common';
import type { OnApplicationShutdown } from '@nestjs/common';
import { WebSocketGateway } from '@nestjs/websockets';
import type { OnGatewayConnection, OnGatewayDisconnect, OnGatewayInit } from '@nestjs/websockets';
import { isUUID } from 'class-validator';
import type { Server } from 'socket.io';
import type { PageEvents, RoomRefusal, ServerEvents } from '../../../browser/room-protocol.js';
import { Clock } from '../../../platform/clock.js';
import { Settings } from '../../../platform/config/settings.js';
import { ActionLimits } from '../../../platform/rate-limits/action-limits.js';
import { formatBytes } from '../../../platform/text.js';
import { toAppError } from '../../../platform/unexpected-error.js';
import { fitsIn, isStatePatch } from '../seating.js';
import { SeatsService } from '../seats.service.js';
import type { Sitting } from '../seats.service.js';
import { HeartbeatService } from './heartbeat.service.js';
import { Occupant } from './occupant.js';
import type { RoomSocket } from './occupant.js';
import { RELAY } from './relay.js';
import type { Relay } from './relay.js';
import { SeatAccessService } from './seat-access.service.js';

const BUSY: RoomRefusal = {
  code: 'unavailable',
  message: 'The server is behind, so that was not sent. Try again.',
};

const tooFast = (what: string, limit: number): RoomRefusal => ({
  code: 'rate_limited',
  message: `A player can send ${limit} ${what} a second, so this one was dropped. Send fewer.`,
});

const channelOf = (roomId: string, seatId?: string) => (seatId ? `${roomId} ${seatId}` : roomId);

/** Only the holder of a seat's key gets in. A socket is that one seat, for as long as it lasts. */
@WebSocketGateway()
export class RoomsGateway
  implements OnGatewayInit, OnGatewayConnection, OnGatewayDisconnect, OnApplicationShutdown
{
  constructor(
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly limits: ActionLimits,
    private readonly seats: SeatsService,
    private readonly access: SeatAccessService,
    private readonly heartbeat: HeartbeatService,
    @Inject(RELAY) private readonly relay: Relay,
  ) {}

  afterInit(server: Server<PageEvents, ServerEvents>): void {
    this.seats.changes.subscribe(({ roomId, change }) =>
      server.to(channelOf(roomId)).emit('change', change),
    );
  }

  handleConnection(socket: RoomSocket): void {
    const occupant = (socket.data.occupant = new Occupant(socket, this.settings, this.clock));
    this.heartbeat.occupants.add(occupant);
    // Not @SubscribeMessage, whose stream for each message costs as much as relaying it.
    socket
      .on('send', (message) => {
        this.send(socket, message);
      })
      .on('setState', (patch, answer: unknown) => {
        if (typeof answer === 'function')
          void this.setState(socket, patch).then(answer as () => void);
      })
      .on('sync', () => {
        this.sync(socket);
      })
      .on('leave', () => {
        this.leave(socket);
      });
    void this.orEnd(occupant, () => this.seat(occupant, socket.handshake.auth.seatKey));
  }

  handleDisconnect({ data: { occupant } }: RoomSocket): void {
    void this.orEnd(occupant, async () => {
      if (occupant.seated) await this.seats.detach(occupant.seated);
    }).then(() => this.heartbeat.occupants.delete(occupant));
  }

  /** The sockets have closed by now. Their seats are marked away, and the others told, before the relay goes. */
  async onApplicationShutdown(): Promise<void> {
    await Promise.all(
      [...this.heartbeat.occupants].map((occupant) => occupant.inTurn(() => undefined)),
    );
    await this.relay.close();
  }

  private send(
    socket: RoomSocket,
    message: { json?: unknown; to?: unknown } | null | undefined,
  ): void {
    const { occupant } = socket.data;
    const { json, to } = message ?? {};
    const { LIMIT_ROOM_MESSAGE_BYTES: bytes, LIMIT_ROOM_MESSAGES_PER_SECOND: rate } = this.settings;
    if (
      typeof json !== 'string' ||
      Buffer.byteLength(json) > bytes ||
      (to !== undefined && !isUUID(to))
    ) {
      occupant.refuse({
        code: 'invalid_argument',
        message: `A message is at most ${formatBytes(bytes)} of JSON, for everybody or for one player's id.`,
      });
    } else if (!occupant.messages.take()) {
      occupant.refuse(tooFast('messages', rate));
    } else if (occupant.isBehind || this.relay.isCongested()) {
      occupant.refuse(BUSY);
    } else {
      occupant.asSoonAsItsTurn(() => {
        const { seated } = occupant;
        if (!seated) return;
        socket
          .to(channelOf(seated.roomId, to as string | undefined))
          .emit('message', seated.id, occupant.nextSeq(seated), json);
      });
    }
  }

  private async setState(
    { data: { occupant }, id }: RoomSocket,
    patch: unknown,
  ): Promise<{ refusal?: RoomRefusal }> {
    if (!isStatePatch(patch) || !fitsIn(patch, this.settings.LIMIT_ROOM_STATE_BYTES)) {
      return {
        refusal: {
          code: 'invalid_argument',
          message: 'setState takes an object that fits in the state.',
        },
      };
    }
    if (!occupant.stateChanges.take())
      return {
        refusal: tooFast('changes of state', this.settings.LIMIT_ROOM_STATE_CHANGES_PER_SECOND),
      };
    if (occupant.isBehind || this.relay.isCongested()) return { refusal: BUSY };
    let refusal: RoomRefusal | undefined;
    await occupant.inTurn(async () => {
      try {
        if (occupant.seated) await this.seats.setState(occupant.seated, patch);
      } catch (error) {
        const { code, message } = toAppError(error, id);
        refusal = {
          code: code === 'storage_limit_exceeded' ? 'quota_exceeded' : 'unavailable',
          message,
        };
      }
    });
    return { refusal };
  }

  private sync({ data: { occupant } }: RoomSocket): void {
    if (occupant.stateChanges.take() && !occupant.isBehind)
      void this.orEnd(occupant, () => this.sendSnapshot(occupant));
  }

  private leave({ data: { occupant } }: RoomSocket): void {
    void this.orEnd(occupant, async () => {
      const { seated } = occupant;
      occupant.seated = undefined;
      if (seated) await this.seats.leave(seated);
      occupant.socket.disconnect(true);
    });
  }

  private async seat(occupant: Occupant, key: unknown): Promise<void> {
    const { seat, room } = await this.seats.require(typeof key === 'string' ? key : '');
    occupant.seatId = seat.id;
    await this.limits.use(
      { subject: 'Reconnection', limit: 'LIMIT_ROOM_JOINS_PER_MINUTE', window: 'minute' },
      seat.id,
    );
    await this.access.enforce(room.gameId, seat.visitor);
    await this.heartbeat.renewLease();
    // First, or a greeting from those who hear of the player could come too soon.
    await occupant.socket.join([channelOf(room.id), channelOf(room.id, seat.id)]);
    const sitting = await this.seats.attach(seat);
    occupant.seated = { ...sitting, visitor: seat.visitor, gameId: room.gameId };
    this.dropEarlier(occupant.socket, sitting);
    await this.sendSnapshot(occupant);
  }

  /** Each socket has its own allowance. One in another process goes at that process's next heartbeat. */
  private dropEarlier({ nsp }: RoomSocket, { id, roomId, epoch }: Sitting): void {
    for (const socketId of nsp.adapter.rooms.get(channelOf(roomId, id)) ?? []) {
      const other = (nsp.sockets.get(socketId) as RoomSocket | undefined)?.data.occupant;
      if (other?.seated && other.seated.epoch < epoch) other.drop();
    }
  }

  private async sendSnapshot({ socket, seated }: Occupant): Promise<void> {
    if (seated) socket.emit('snapshot', await this.seats.snapshot(seated));
  }

  /** A refusal ends the seat's use. After a fault, the page tries again. */
  private orEnd(occupant: Occupant, work: () => Promise<void>): Promise<void> {
    return occupant.inTurn(() =>
      work().catch((error: unknown) => {
        const { code, message } = toAppError(error, occupant.socket.id);
        if (code === 'internal') occupant.drop();
        else occupant.close(message);
      }),
    );
  }
}
