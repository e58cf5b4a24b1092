import { WebSocketGateway } from '@nestjs/websockets';
import type { OnGatewayConnection } from '@nestjs/websockets';
import type { Socket } from 'socket.io';
import type { WatchEvents, WatchPath } from '../../browser/match-protocol.js';
import { OnEvent } from '../../platform/events/event.js';
import { Signer } from '../../platform/signer.js';
import { MatchChanged } from './matches.events.js';
import { WATCH_KEY } from './watch-key.js';

/** One more closes the oldest, whose page then asks every few seconds. */
const MAX_SOCKETS_PER_SEAT = 4;

type Watcher = Socket<object, WatchEvents>;

/** Tells open pages that their match has changed. They ask what has, and the policy decides then. */
@WebSocketGateway({ path: '/api/play/matches/socket' satisfies WatchPath, maxHttpBufferSize: 1024 })
export class MatchesGateway implements OnGatewayConnection {
  /** By match: each socket, oldest first, with its seat. */
  private readonly watchers = new Map<string, Map<Watcher, number>>();

  constructor(private readonly signer: Signer) {}

  handleConnection(socket: Watcher): void {
    const { watchKey } = socket.handshake.auth;
    const claims = typeof watchKey === 'string' && this.signer.verify(WATCH_KEY, watchKey);
    if (!claims) return void socket.disconnect(true);

    const { matchId, seat } = claims;
    const sockets = this.watchers.get(matchId) ?? new Map<Watcher, number>();
    this.watchers.set(matchId, sockets.set(socket, seat));
    // A page has nothing to say here.
    socket.onAny(() => socket.disconnect(true));
    socket.once('disconnect', () => {
      if (sockets.delete(socket) && sockets.size === 0) this.watchers.delete(matchId);
    });
    const own = [...sockets].filter(([, other]) => other === seat);
    if (own.length > MAX_SOCKETS_PER_SEAT) own[0]?.[0].disconnect(true);
  }

  @OnEvent(MatchChanged)
  tell({ id, revision }: { id: string; revision: number }): void {
    for (const socket of this.watchers.get(id)?.keys() ?? []) socket.emit('changed', revision);
  }
}
