import { createServer } from 'node:http';
import { createAdapter } from '@socket.io/redis-adapter';
import { Redis } from 'ioredis';
import { Server } from 'socket.io';

// The least that a Socket.IO relay can do, on the same adapter.
const { PORT, REDIS_URL } = process.env;
const server = new Server({
  path: '/api/play/rooms/socket',
  adapter: createAdapter(new Redis(REDIS_URL), new Redis(REDIS_URL)),
});
server.on('connection', (socket) => {
  const [room, me] = socket.handshake.auth.seatKey.split(' ');
  socket.join(room);
  socket.on('send', ({ json }) => socket.to(room).emit('message', me, 0, json));
  socket.emit('snapshot', { me });
});
const http = createServer();
server.attach(http);
http.listen(PORT, '127.0.0.1', () => console.log('Listening'));
