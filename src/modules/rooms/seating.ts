import type { Roster, StatePatch } from '../../browser/room-protocol.js';
import type { Room } from './room.entity.js';
import type { Seat } from './seat.entity.js';

export type SeatInRoster = Pick<Seat, 'id' | 'number' | 'epoch' | 'serverId'> & {
  visitor: Pick<Seat['visitor'], 'displayName' | 'isGuest'>;
};

/** The host stays until they leave or drop out, and then only if somebody connected can take over. */
export function rosterOf(
  { hostId, minPlayers, maxPlayers }: Pick<Room, 'hostId' | 'minPlayers' | 'maxPlayers'>,
  seats: SeatInRoster[],
): Roster {
  const players = seats
    .filter(({ epoch }) => epoch > 0)
    .sort((first, second) => first.number - second.number)
    .map(({ id, number, serverId, visitor: { displayName, isGuest } }) => ({
      id,
      number,
      displayName,
      isGuest,
      isConnected: serverId !== null,
    }));
  const connected = players.filter(({ isConnected }) => isConnected);
  const candidates = connected.length > 0 ? connected : players;
  const host = candidates.find(({ id }) => id === hostId) ?? candidates[0];
  return { players, hostId: host?.id ?? null, minPlayers, maxPlayers };
}

export function freeNumber(seats: Pick<Seat, 'number'>[]): number {
  const taken = new Set(seats.map(({ number }) => number));
  let number = 1;
  while (taken.has(number)) number++;
  return number;
}

export function patched(state: StatePatch, patch: StatePatch): StatePatch {
  return [...new Map([...state, ...patch])].filter(([, json]) => json !== null);
}

export const bytesOf = (state: StatePatch) =>
  state.reduce(
    (sum, [key, json]) => sum + Buffer.byteLength(key) + Buffer.byteLength(json ?? ''),
    0,
  );

/** Also bounds the patch's JSON, as brackets and escapes are sent but not counted in the state's size. */
export const fitsIn = (patch: StatePatch, limit: number) =>
  bytesOf(patch) <= limit && Buffer.byteLength(JSON.stringify(patch)) <= 3 * limit;

export function isStatePatch(patch: unknown): patch is StatePatch {
  const isPair = (pair: unknown) =>
    Array.isArray(pair) &&
    pair.length === 2 &&
    typeof pair[0] === 'string' &&
    (pair[1] === null || (typeof pair[1] === 'string' && pair[1] !== ''));
  return Array.isArray(patch) && patch.every(isPair);
}
