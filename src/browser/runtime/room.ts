import type { RoomEvent, RoomSnapshot, Roster, StatePatch } from '../room-protocol.js';
import { SdkError } from '../sdk-error.js';
import type { HostLink } from './host-link.js';
import { fromJson, toJson } from './json.js';
import { Listeners } from './listeners.js';

const EVENTS = [
  'join',
  'leave',
  'presence',
  'host',
  'ready',
  'message',
  'state',
  'close',
  'error',
] as const;

const objectOf = (patch: StatePatch) =>
  Object.fromEntries(patch.map(([key, json]) => [key, fromJson(json)]));

/** The Game's view of a room, and the function that feeds it the host's events. */
export function openRoom(host: HostLink, first: RoomSnapshot) {
  let { roster } = first;
  const entries = new Map(first.state);
  let state = objectOf(first.state);
  let isOpen = true;
  const listeners = new Listeners<MiraDock.RoomEvents>('room.on', EVENTS, (event) =>
    event === 'ready' && room.isReady ? [] : undefined,
  );

  const fail = (error: SdkError) => {
    if (!listeners.emit('error', error)) reportError(error);
  };
  const assertOpen = () => {
    if (!isOpen) throw new SdkError('unavailable', 'The room has closed. Join again.');
  };

  const room: MiraDock.Room = {
    code: first.code,
    me: first.me,
    get players() {
      return roster.players;
    },
    get hostId() {
      return roster.hostId ?? '';
    },
    get isHost() {
      return isOpen && roster.hostId === first.me;
    },
    get isReady() {
      return roster.players.length >= roster.minPlayers;
    },
    get state() {
      return state;
    },
    on: (event, listener) => listeners.on(event, listener),
    send(data, to) {
      if (isOpen)
        host.call('room.send', toJson(data, 'room'), to).catch((error: unknown) => {
          fail(error as SdkError);
        });
    },
    async setState(patch: unknown) {
      assertOpen();
      if (typeof patch !== 'object' || patch === null || Array.isArray(patch))
        throw new SdkError('invalid_argument', 'room.setState takes an object.');
      await host.call(
        'room.setState',
        Object.entries(patch).map(([key, value]) => [
          key,
          value === null || value === undefined ? null : toJson(value, 'room'),
        ]),
      );
    },
    async leave() {
      if (isOpen) await host.call('room.leave');
    },
  };

  function setRoster(next: Roster): void {
    const [before, wasReady] = [roster, room.isReady];
    roster = next;
    const [earlier, later] = [before, next].map(
      ({ players }) => new Map(players.map((player) => [player.id, player])),
    );
    for (const player of before.players)
      if (!later?.has(player.id)) listeners.emit('leave', player);
    for (const player of next.players) {
      const was = earlier?.get(player.id);
      if (was?.isConnected !== player.isConnected)
        listeners.emit(was ? 'presence' : 'join', player);
    }
    if (next.hostId !== before.hostId) listeners.emit('host', room.hostId);
    if (room.isReady && !wasReady) listeners.emit('ready');
  }

  function setState(patch: StatePatch): void {
    for (const [key, json] of patch) {
      if (json === null) entries.delete(key);
      else entries.set(key, json);
    }
    const changes = objectOf(patch);
    state = Object.fromEntries(
      Object.entries({ ...state, ...changes }).filter(([key]) => entries.has(key)),
    );
    if (patch.length > 0) listeners.emit('state', state, changes);
  }

  function catchUp(snapshot: RoomSnapshot): void {
    const latest = new Map(snapshot.state);
    const keys = [...new Set([...entries.keys(), ...latest.keys()])];
    setState(
      keys.flatMap((key): StatePatch =>
        entries.get(key) === latest.get(key) ? [] : [[key, latest.get(key) ?? null]],
      ),
    );
    setRoster(snapshot.roster);
  }

  function receive(event: RoomEvent): void {
    if (!isOpen) return;
    switch (event.kind) {
      case 'snapshot':
        catchUp(event.snapshot);
        break;
      case 'change':
        if (event.change.patch) setState(event.change.patch);
        if (event.change.roster) setRoster(event.change.roster);
        break;
      case 'message':
        listeners.emit('message', fromJson(event.json), { from: event.from, seq: event.seq });
        break;
      case 'refusal':
        fail(new SdkError(event.refusal.code, event.refusal.message));
        break;
      case 'disconnected':
        setRoster({
          ...roster,
          players: roster.players.map((player) =>
            player.id === first.me ? { ...player, isConnected: false } : player,
          ),
        });
        break;
      case 'closed':
        isOpen = false;
        listeners.emit('close', event.reason);
        break;
    }
  }

  return { room, receive };
}

export function createRooms(host: HostLink): MiraDock.Rooms {
  let current: ReturnType<typeof openRoom> | undefined;
  host.on('room', ({ event }) => current?.receive(event));
  const open = (snapshot: RoomSnapshot) => (current = openRoom(host, snapshot)).room;
  return {
    create: () => host.call('rooms.create').then(open),
    join: (code) => host.call('rooms.join', code).then(open),
    quickMatch: () => host.call('rooms.quickMatch').then(open),
  };
}
