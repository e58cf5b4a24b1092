import type { INestApplication } from '@nestjs/common';
import { IoAdapter } from '@nestjs/platform-socket.io';
import type { Server, ServerOptions } from 'socket.io';
import { SECOND } from '../../../platform/clock.js';
import { Settings } from '../../../platform/config/settings.js';
import { RELAY } from './relay.js';
import type { Relay } from './relay.js';

/** WebSocket alone, so that no request has to find its way back to the same process. */
export class SocketServerAdapter extends IoAdapter {
  constructor(private readonly app: INestApplication) {
    super(app);
  }

  /** A gateway with a path of its own gets no relay. One with none is that of the rooms. */
  override createIOServer(port: number, own?: Partial<ServerOptions>): unknown {
    const common = {
      transports: ['websocket'],
      serveClient: false,
      connectTimeout: 10 * SECOND,
      pingInterval: 10 * SECOND,
      pingTimeout: 10 * SECOND,
    };
    if (own?.path) return super.createIOServer(port, { ...common, ...own });

    const { LIMIT_ROOM_STATE_BYTES, LIMIT_ROOM_MESSAGE_BYTES } = this.app.get(Settings);
    return super.createIOServer(port, {
      path: '/api/play/rooms/socket',
      ...common,
      adapter: this.app.get<Relay>(RELAY).adapter,
      // Room for escapes and punctuation. The limits themselves are checked later, with a message.
      maxHttpBufferSize: 8 * Math.max(LIMIT_ROOM_STATE_BYTES, LIMIT_ROOM_MESSAGE_BYTES),
    });
  }

  /** The default would close the HTTP server too, without draining it as Fastify does. */
  override async close(server: Server): Promise<void> {
    server.engine.close();
    await server.sockets.adapter.close();
  }
}
