// What the server, or a playtest's driver, and a page say to each other about matches.

export interface MatchWish {
  /** `join` with no code takes a preview's own waiting match. */
  how: 'create' | 'quickMatch' | 'join';
  code?: string;
  players?: number;
  /** JSON. */
  options?: string;
  practice?: boolean;
}

export interface MoveRequest {
  matchId: string;
  name: string;
  /** JSON. */
  argument?: string;
  /** How many moves this player had made. So of several moves for one turn, only one counts. */
  after: number;
  /** The same when a move is sent again. */
  key: string;
}

export interface MatchSummary {
  id: string;
  code: string;
  status: 'waiting' | 'playing' | 'over';
  seats: number;
  isPractice: boolean;
  isPublic: boolean;
  players: { number: number; displayName: string; isGuest: boolean; hasLeft: boolean }[];
  me: number;
  turn: number[];
  isMyTurn: boolean;
  deadline: number | null;
  result: {
    winners: number[];
    scores: Record<string, Record<string, number>>;
    /** The keys of this player's own. */
    achievements?: string[];
    reason?: 'resigned' | 'timeout' | 'cancelled' | 'failed';
  } | null;
}

/** All that one player may know of a match. */
export interface MatchSnapshot extends MatchSummary {
  /** Grows with each change. */
  revision: number;
  versionId: string;
  /** JSON. */
  view: string;
  ownMoves: number;
}

/** Its socket says only that something has changed. The page then asks, as it would without one. */
export interface WatchEvents {
  changed: (revision: number) => void;
}

export type WatchPath = '/api/play/matches/socket';
