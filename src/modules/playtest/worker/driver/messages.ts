import type { Area, RoomLimits } from '../../../../browser/playtest-protocol.js';
import type { Fault, RuleLimits } from '../../../rules/rules-protocol.js';
import type { PlayerReport, Problem } from '../../playtest-report.js';
import type { PlaytestTask } from '../../playtest-task.js';

// Messages between the worker and a driver. The driver is a separate process, because a Game can
// make its browser send gigabytes of console output, and that must not affect the worker.

export interface DriverOptions {
  executablePath: string;
  cdnHosts: string[];
  heapMib: number;
}

export interface DriverTask extends Omit<PlaytestTask, 'files'> {
  type: 'task';
  gameUrl: string;
  hasFiles: boolean;
  roomLimits: RoomLimits;
  ruleLimits: RuleLimits;
  /** The text of the Game's rules, which the browser does not get. */
  rulesSource?: string;
  /** How long the script may wait for the Game to load its files. */
  maxFilesMs: number;
  /** When the script must stop, to leave time for its last screenshots. In milliseconds since 1970. */
  deadline: number;
}

/** The driver holds no credential, so it asks the worker for the Game's page and files. */
export interface GameRequest {
  /** Relative to the Game's folder. */
  path: string;
  isNavigation: boolean;
}

export interface GameResponse {
  status: number;
  headers: Record<string, string>;
  body: Uint8Array;
}

export type WorkerMessage = DriverTask | { type: 'response'; id: number; response: GameResponse };

/** Where something happened. `file` is set for a Game of several files, and `step` for a step's code. */
export type Spot = Pick<Problem, 'file' | 'line' | 'step'>;

/** A request for one of the Game's own files that the worker could not answer. */
export interface RefusedFile extends Spot {
  path: string;
  status: number;
}

/** What is known of one player's run so far. */
export interface Observations extends Pick<
  PlayerReport,
  | 'errors'
  | 'console'
  | 'blockedRequests'
  | 'sdkCalls'
  | 'readyMs'
  | 'bytesToFirstPicture'
  | 'values'
  | 'saves'
  | 'achievements'
> {
  dropped: Record<string, number>;
  refusedFiles: RefusedFile[];
  refusedFeatures: ({ message: string } & Spot)[];
  cutOff: string[];
  ruleFaults: Fault[];
  longFrames: { count: number; longestMs: number };
  /** What ended the script early. */
  failure?: Problem;
  room?: 'alone' | 'accompanied';
}

/**
 * A screenshot. One with no label is not shown: it is compared with the last one to detect a still
 * screen.
 */
export interface Picture {
  /** The index of the player whose screen it shows. */
  player: number;
  label: string | null;
  jpeg: Uint8Array;
  /** Where the largest canvas is. */
  canvas?: Area | null;
}

export type Ending =
  | { cause: 'finished' | 'memory_limit' | 'time_limit' }
  | ({ cause: 'frozen'; player: number } & Spot)
  | { cause: 'fault'; message: string };

export type DriverMessage =
  | { type: 'launched'; isSandboxed: boolean }
  | { type: 'request'; id: number; request: GameRequest }
  | { type: 'observed'; players: Observations[] }
  | { type: 'picture'; picture: Picture }
  | { type: 'ended'; ending: Ending };

export const noObservations = (): Observations => ({
  errors: [],
  console: [],
  blockedRequests: [],
  sdkCalls: [],
  readyMs: null,
  dropped: {},
  refusedFiles: [],
  refusedFeatures: [],
  cutOff: [],
  ruleFaults: [],
  longFrames: { count: 0, longestMs: 0 },
});
