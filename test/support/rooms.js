import { io } from 'socket.io-client';
import { until } from './waiting.js';

export const openSocket = (url, seatKey) =>
  io(url, {
    path: '/api/play/rooms/socket',
    transports: ['websocket'],
    auth: { seatKey },
    forceNew: true,
    reconnection: false,
  });

/** Takes a reserved seat as the play page would, and keeps all that it hears. */
export async function sit(url, seatKey) {
  const socket = openSocket(url, seatKey);
  const seat = {
    socket,
    seatKey,
    messages: [],
    patches: [],
    refusals: [],
    closed: undefined,
    revision: -1,
  };
  const show = ({ revision, roster }) => {
    if (roster && revision > seat.revision) Object.assign(seat, roster, { revision });
  };
  socket.on('snapshot', (snapshot) => {
    Object.assign(seat, { code: snapshot.code, me: snapshot.me, state: snapshot.state });
    show(snapshot);
  });
  socket.on('change', (change) => (change.patch ? seat.patches.push(change) : show(change)));
  socket.on('message', (from, seq, json) => seat.messages.push({ from, seq, json }));
  socket.on('refusal', ({ code }) => seat.refusals.push(code));
  socket.on('closed', (reason) => (seat.closed = reason));
  await new Promise((resolve, reject) =>
    socket.once('snapshot', resolve).once('disconnect', resolve).once('connect_error', reject),
  );
  return Object.assign(seat, {
    send: (json, to = undefined) => socket.emit('send', { json, to }),
    setState: async (patch) => (await socket.emitWithAck('setState', patch)).refusal?.code ?? 'ok',
    /** Waits until the players' connections are these, in the order of their numbers. */
    sees: (...connected) =>
      until(() => `${seat.players.map(({ isConnected }) => isConnected)}` === `${connected}`),
    hears: (count) => until(() => seat.messages.length >= count),
  });
}
