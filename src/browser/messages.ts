import type { MatchSnapshot } from './match-protocol.js';
import type { PlayError } from './observed-play.js';
import type { RoomEvent } from './room-protocol.js';
import type { SaveAreaName, SaveChange, SaveEntries } from './saves/save-area.js';

/** The prefix of an iframe `name` whose remainder is `BootData` as JSON. */
export const BOOT_PREFIX = 'miradock-boot:';

/** What the runtime must know before the Game's first statement runs. */
export interface BootData {
  saves: Record<SaveAreaName, { entries: SaveEntries; limitBytes: number }>;
  muted: boolean;
  maySnapshot: boolean;
  /** Keeps apart the databases of people who share a browser. A page of release 0.1 sends none. */
  playerId?: string;
  siteOrigin?: string;
  /** For a Game whose saves are in the fallback that it used while there was no IndexedDB. */
  hidesIndexedDb?: boolean;
}

/** Posted to the host page's window. `connect` carries the MessagePort for all later messages. */
export type Handshake = { type: 'connect' } | ({ type: 'restart' } & GameAddress);

/** Where a Game has sent its own frame. `path` is relative to the Game's folder. */
export type GameAddress = Record<'path' | 'search' | 'hash', string>;

export type GameMessage =
  | { type: 'call'; id: number; method: string; args: unknown[] }
  | { type: 'save'; area: SaveAreaName; changes: SaveChange[] }
  | { type: 'listening'; event: string }
  | { type: 'needs-width'; width: number }
  | { type: 'error'; message: string; line: number | undefined }
  | { type: 'play-error'; error: PlayError }
  | { type: 'frame-rate'; fps: number }
  | { type: 'download'; name: string; file: Blob }
  | { type: 'progress'; bytes: number; isLoading: boolean }
  | { type: 'input' }
  | { type: 'pong' };

export type HostMessage =
  | { type: 'result'; id: number; value: unknown }
  | { type: 'failure'; id: number; code: MiraDock.ErrorCode; message: string }
  | { type: 'paused'; paused: boolean }
  | { type: 'muted'; muted: boolean }
  | { type: 'room'; event: RoomEvent }
  | { type: 'match'; match: MatchSnapshot }
  | { type: 'ping' };
