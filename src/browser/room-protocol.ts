// The messages between the play page and the server on a room's socket. A Game's own values travel
// as JSON text, which is parsed only inside the Game's frame.

export type RoomWish =
  | { how: 'create' | 'quickMatch' }
  | { how: 'join'; code: string }
  /** For a test link: the private room that another of its tabs is in, or else a new one if asked. */
  | { how: 'joinTester' | 'joinTesterOrCreate' };

/** Why a player has stepped out of a room. */
export type HoldReason = 'inviting' | 'signing-in';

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

/** Each change raises the room's revision by one. A page that sees a gap asks for a snapshot. */
export interface RoomChange {
  revision: number;
  roster?: Roster;
  patch?: StatePatch;
}

export interface RoomRefusal {
  code: 'invalid_argument' | 'rate_limited' | 'quota_exceeded' | 'unavailable';
  message: string;
}

/** What the page tells the Game's frame about its room. */
export type RoomEvent =
  | { kind: 'snapshot'; snapshot: RoomSnapshot }
  | { kind: 'change'; change: RoomChange }
  | { kind: 'message'; from: string; seq: number; json: string }
  | { kind: 'refusal'; refusal: RoomRefusal }
  | { kind: 'disconnected' }
  | { kind: 'closed'; reason: string };

export interface ServerEvents {
  snapshot(snapshot: RoomSnapshot): void;
  change(change: RoomChange): void;
  /**
   * The current revision, sent every few seconds so that a page notices if it missed the last
   * change.
   */
  revision(revision: number): void;
  message(from: string, seq: number, json: string): void;
  refusal(refusal: RoomRefusal): void;
  /** The seat is gone, so there is no use in reconnecting. */
  closed(reason: string): void;
}

export interface PageEvents {
  send(message: { json: string; to?: string }): void;
  setState(patch: StatePatch, answer: (outcome: { refusal?: RoomRefusal }) => void): void;
  /** Says whether the player has stepped out and means to return, so the seat should wait longer. */
  hold(reason: HoldReason | null): void;
  sync(): void;
  leave(): void;
}
