import type { INestApplication } from '@nestjs/common';
import { IoAdapter } from '@nestjs/platform-socket.io';
import type { Server } from 'socket.io';
import { SECOND } from '../../../platform/clock.js';
import { Settings } from '../../../platform/config/settings.js';
import { RELAY } from './relay.js';
import type { Relay } from './relay.js';

/** WebSocket alone, so that no request has to find its way back to the same process. */
export class SocketServerAdapter extends IoAdapter {
  constructor(private readonly app: INestApplication) {
    super(app);
  }

  override createIOServer(port: number): unknown {
    const { LIMIT_ROOM_STATE_BYTES, LIMIT_ROOM_MESSAGE_BYTES } = this.app.get(Settings);
    return super.createIOServer(port, {
      path: '/api/play/rooms/socket',
      transports: ['websocket'],
      serveClient: false,
      adapter: this.app.get<Relay>(RELAY).adapter,
      connectTimeout: 10 * SECOND,
      pingInterval: 10 * SECOND,
      pingTimeout: 10 * SECOND,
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
