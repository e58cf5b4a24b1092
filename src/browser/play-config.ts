/** What the server tells the play page's script. */
export interface PlayConfig {
  gameId: string;
  versionId: string;
  title: string;
  documentPath: string;
  /** Null on a site that gives Games no origin of their own. */
  gameOrigin: string | null;
  /** The size of the page and its files. */
  bytes: number;
  hidesIndexedDb: boolean;
  /** Identifies this play session to the player API. It must never reach the Game. */
  ticket: string;
  accountId: string | null;
  /** The server's time when it made the page, in milliseconds. */
  openedAt: number;
  orientation: 'any' | 'landscape' | 'portrait';
  preview: 'draft' | 'staged' | 'version' | 'review' | 'test' | null;
  /** The page is an embed, which has no sign-in and sends no cookie. */
  isEmbedded: boolean;
  player: { id: string; displayName: string; isGuest: boolean };
  saveLimitBytes: number;
  roomLimits: {
    messageBytes: number;
    stateBytes: number;
    awaySeconds: number;
    holdSeconds: number;
  };
  maySnapshot: boolean;
  /** The page asks for the boards and for the player's own reports only if there are any. */
  hasBoards: boolean;
  hasReports: boolean;
  /** How many the Game has, and the keys of those that the player's account has. */
  achievements: { total: number; unlocked: string[] };
}

/** Keeps the params of `MiraDock.share` apart from the play page's own query. */
export type ParamPrefix = 'p.';
