import { Inject } from '@nestjs/common';
import type { OnApplicationShutdown } from '@nestjs/common';
import { WebSocketGateway, WebSocketServer } from '@nestjs/websockets';
import type { OnGatewayConnection, OnGatewayDisconnect, OnGatewayInit } from '@nestjs/websockets';
import { isUUID } from 'class-validator';
import type { Server } from 'socket.io';
import type { PageEvents, RoomRefusal, ServerEvents } from '../../../browser/room-protocol.js';
import { Clock } from '../../../platform/clock.js';
import { Settings } from '../../../platform/config/settings.js';
import { OnEvent } from '../../../platform/events/event.js';
import { ActionLimits } from '../../../platform/rate-limits/action-limits.js';
import { formatBytes } from '../../../platform/text.js';
import { toAppError } from '../../../platform/unexpected-error.js';
import { SeatReconnected } from '../rooms.events.js';
import type { SeatConnection } from '../seat.entity.js';
import { fitsIn, isStatePatch } from '../seating.js';
import { SeatsService } from '../seats.service.js';
import { tooFast } from '../token-bucket.js';
import { HeartbeatService } from './heartbeat.service.js';
import { RELAY } from './relay.js';
import type { Relay } from './relay.js';
import { RoomClient } from './room-client.js';
import type { RoomSocket } from './room-client.js';
import { RoomClients } from './room-clients.js';
import { SeatAccessService } from './seat-access.service.js';

const BUSY: RoomRefusal = {
  code: 'unavailable',
  message: 'The server is behind, so that was not sent. Try again.',
};

const channelOf = (roomId: string, seatId?: string) => (seatId ? `${roomId} ${seatId}` : roomId);

/** Only the holder of a seat's key gets in. A socket is that one seat, for as long as it lasts. */
@WebSocketGateway()
export class RoomsGateway
  implements OnGatewayInit, OnGatewayConnection, OnGatewayDisconnect, OnApplicationShutdown
{
  @WebSocketServer()
  private readonly server!: Server<PageEvents, ServerEvents>;

  constructor(
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly limits: ActionLimits,
    private readonly seats: SeatsService,
    private readonly access: SeatAccessService,
    private readonly heartbeat: HeartbeatService,
    private readonly clients: RoomClients,
    @Inject(RELAY) private readonly relay: Relay,
  ) {}

  afterInit(server: Server<PageEvents, ServerEvents>): void {
    this.seats.changes.subscribe(({ roomId, change }) =>
      server.to(channelOf(roomId)).emit('change', change),
    );
  }

  handleConnection(socket: RoomSocket): void {
    const client = (socket.data.client = new RoomClient(socket, this.settings, this.clock));
    this.clients.add(client);
    // Not @SubscribeMessage, whose stream for each message costs as much as relaying it.
    socket
      .on('send', (message) => {
        this.send(socket, message);
      })
      .on('setState', (patch, answer: unknown) => {
        if (typeof answer === 'function')
          void this.setState(socket, patch).then(answer as () => void);
      })
      .on('hold', (reason: unknown) => {
        client.holdReason = reason === 'inviting' || reason === 'signing-in' ? reason : undefined;
      })
      .on('sync', () => {
        this.sync(socket);
      })
      .on('leave', () => {
        this.leave(socket);
      });
    void this.orEnd(client, () => this.seat(client, socket.handshake.auth.seatKey));
  }

  handleDisconnect({ data: { client } }: RoomSocket): void {
    void this.orEnd(client, async () => {
      if (client.seated) await this.seats.detach(client.seated, client.holdReason);
    }).then(() => this.clients.delete(client));
  }

  /** Each socket has its own message limits, so a seat must not keep two. */
  @OnEvent(SeatReconnected)
  dropEarlierSockets({ id, roomId, epoch }: SeatConnection): void {
    const { sockets: namespace } = this.server;
    for (const socketId of namespace.adapter.rooms.get(channelOf(roomId, id)) ?? []) {
      const client = (namespace.sockets.get(socketId) as RoomSocket | undefined)?.data.client;
      if (client?.seated && client.seated.epoch < epoch) client.drop();
    }
  }

  /** The sockets have closed by now. Their seats are marked away, and the others told, before the relay goes. */
  async onApplicationShutdown(): Promise<void> {
    await Promise.all([...this.clients].map((client) => client.runInOrder(() => undefined)));
    await this.relay.close();
  }

  private send(
    socket: RoomSocket,
    message: { json?: unknown; to?: unknown } | null | undefined,
  ): void {
    const { client } = socket.data;
    const { json, to } = message ?? {};
    const { LIMIT_ROOM_MESSAGE_BYTES: bytes, LIMIT_ROOM_MESSAGES_PER_SECOND: rate } = this.settings;
    if (
      typeof json !== 'string' ||
      Buffer.byteLength(json) > bytes ||
      (to !== undefined && !isUUID(to))
    ) {
      client.refuse({
        code: 'invalid_argument',
        message: `A message is at most ${formatBytes(bytes)} of JSON, for everybody or for one player's id.`,
      });
    } else if (!client.messages.take()) {
      client.refuse(tooFast('messages', rate));
    } else if (client.isBehind || this.relay.isCongested(client.context.tenant)) {
      client.refuse(BUSY);
    } else {
      client.runInOrderNow(() => {
        const { seated } = client;
        if (!seated) return;
        socket
          .to(channelOf(seated.roomId, to as string | undefined))
          .emit('message', seated.id, client.nextSeq(seated), json);
      });
    }
  }

  private async setState(
    { data: { client }, id }: RoomSocket,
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
    if (!client.stateChanges.take())
      return {
        refusal: tooFast('changes of state', this.settings.LIMIT_ROOM_STATE_CHANGES_PER_SECOND),
      };
    if (client.isBehind || this.relay.isCongested(client.context.tenant)) return { refusal: BUSY };
    let refusal: RoomRefusal | undefined;
    await client.runInOrder(async () => {
      try {
        if (client.seated) await this.seats.setState(client.seated, patch);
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

  private sync({ data: { client } }: RoomSocket): void {
    if (client.stateChanges.take() && !client.isBehind)
      void this.orEnd(client, () => this.sendSnapshot(client));
  }

  private leave({ data: { client } }: RoomSocket): void {
    void this.orEnd(client, async () => {
      const { seated } = client;
      client.seated = undefined;
      if (seated) await this.seats.leave(seated);
      client.socket.disconnect(true);
    });
  }

  private async seat(client: RoomClient, key: unknown): Promise<void> {
    const { seat, room } = await this.seats.require(typeof key === 'string' ? key : '');
    client.seatId = seat.id;
    client.context.tenant = seat.holder;
    await this.limits.use(
      { subject: 'Reconnection', limit: 'LIMIT_ROOM_JOINS_PER_MINUTE', window: 'minute' },
      seat.id,
    );
    await this.access.check(client, room.gameId, seat.visitor);
    await this.heartbeat.renewLease();
    // Join the channels before the others hear of this player, so that no message to them is missed.
    await client.socket.join([channelOf(room.id), channelOf(room.id, seat.id)]);
    const connection = await this.seats.attach(seat);
    client.seated = { ...connection, visitor: seat.visitor, gameId: room.gameId };

    await this.sendSnapshot(client);
  }

  private async sendSnapshot({ socket, seated }: RoomClient): Promise<void> {
    if (seated) socket.emit('snapshot', await this.seats.snapshot(seated));
  }

  /** Runs `work`. A refusal closes the socket for good. An internal error drops it, so the page retries. */
  private orEnd(client: RoomClient, work: () => Promise<void>): Promise<void> {
    return client.runInOrder(() =>
      work().catch((error: unknown) => {
        const { code, message } = toAppError(error, client.socket.id);
        if (code === 'internal') client.drop();
        else client.close(message);
      }),
    );
  }
}
