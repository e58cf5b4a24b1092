// What the play page and the server say over a room's socket. A Game's values travel as JSON text,
// which only Games parse.

export type RoomWish = { how: 'create' | 'quickMatch' } | { how: 'join'; code: string };

/** A null value removes the key. */
export type StatePatch = [key: string, json: string | null][];

export interface RoomPlayer {
  id: string;
  number: number;
  displayName: string;
  isGuest: boolean;
  isConnected: boolean;
}

export interface Roster {
  players: RoomPlayer[];
  hostId: string | null;
  minPlayers: number;
  maxPlayers: number;
}

export interface RoomSnapshot {
  code: string;
  me: string;
  revision: number;
  roster: Roster;
  state: StatePatch;
}

/** Each has the room's next revision. A page that sees a gap asks for a snapshot. */
export interface RoomChange {
  revision: number;
  roster?: Roster;
  patch?: StatePatch;
}

export interface RoomRefusal {
  code: 'invalid_argument' | 'rate_limited' | 'quota_exceeded' | 'unavailable';
  message: string;
}

export interface ServerEvents {
  snapshot(snapshot: RoomSnapshot): void;
  change(change: RoomChange): void;
  /** Every few seconds, in case the last change was lost. */
  revision(revision: number): void;
  message(from: string, seq: number, json: string): void;
  refusal(refusal: RoomRefusal): void;
  /** The seat is gone, so there is no use in reconnecting. */
  closed(reason: string): void;
}

export interface PageEvents {
  send(message: { json: string; to?: string }): void;
  setState(patch: StatePatch, answer: (outcome: { refusal?: RoomRefusal }) => void): void;
  sync(): void;
  leave(): void;
}
