import type { MatchSnapshot, MatchSummary, MatchWish, MoveRequest } from './match-protocol.js';
import type { Device, ObservedPlay } from './observed-play.js';
import type { RoomWish } from './room-protocol.js';
import type {
  Commit,
  CommitResult,
  KeptSaveInfo,
  LosingSave,
  OpenRequest,
  OpenResult,
} from './saves/save-protocol.js';
import type { SaveEntries } from './saves/save-area.js';

/**
 * The play page's calls to the server. Each is a POST of JSON to `/api/play/PATH`, with the page's
 * ticket in `X-Play-Ticket`. A refusal is `{ code, message }` with a 4xx status. From
 * `start` or `time`, `forbidden`, `not_found` and `unauthorized` mean that the play is over.
 */
export interface PlayerApi {
  /**
   * Needs no ticket, and gives one for the outbox. `accountId` must be who is signed in, or null
   * for a guest. The ticket is null if the Game is gone or they may not play it.
   */
  ticket: Call<{ gameId: string; accountId: string | null }, { ticket: string | null }>;
  /** Once, when the Game loads. `guestId` is random, and the same each time in one browser. */
  start: Call<{ guestId: string; device?: Device }, Likes>;
  /** Total play time so far, counting only while the page was visible and not paused. `observed` is sent when it has changed, until the server says that it took it. */
  time: Call<
    { seconds: number; observed?: ObservedPlay },
    { liveVersionId?: string; tookObserved?: boolean }
  >;
  /** The version that the Game's URL serves now. A Game that reloads itself gets this one. */
  version: Call<Done, CurrentVersion>;
  /** A guest gets `permission_denied`. */
  like: Call<{ liked: boolean }, Likes>;

  /** The calls under `saves/` are only for a signed-in player, outside a preview. */
  'saves/open': Call<OpenRequest, OpenResult>;
  'saves/commit': Call<AsJson<Commit, 'changes'>, CommitResult>;
  'saves/keep': Call<AsJson<LosingSave, 'entries'>, Done>;
  'saves/list-kept': Call<Done, { kept: KeptSaveInfo[] }>;
  /** `entries` is null if that save is no longer kept. */
  'saves/read-kept': Call<{ id: string }, { entries: SaveEntries | null }>;
  /** For pages of release 0.1, which merge key by key. Later writes need a timestamp after `now`. */
  'saves/load': Call<Done, { entries: SavedEntry[]; now: number }>;
  'saves/write': Call<{ changes: SavedEntry[] }, Done>;

  'boards/list': Call<Done, { boards: Board[] }>;
  /** A late score has `madeAt`, in the server's milliseconds, and counts in that time's period. */
  'boards/submit': Call<
    { boardId: string; score: number; madeAt?: number },
    Submission & { periodEnded?: true }
  >;
  'boards/top': Call<{ boardId: string; limit?: number }, Standings>;
  /** `range` entries on each side of the player's. Empty for a player with no entry. */
  'boards/around-me': Call<{ boardId: string; range?: number }, Standings>;
  /** All that the page's own panel shows. With no `boardId`, the rows are the first board's. */
  'boards/panel': Call<{ boardId?: string }, BoardPanel>;
  /**
   * After a reload or sign-in, moves the scores of the guest play with this ticket to this play.
   */
  'boards/adopt': Call<{ guestTicket: string }, { adopted: number }>;
  /** After a match: the rank of the player's entry, if any, or the rank that a guest's `score` would take. */
  'boards/rank': Call<{ boardId: string; score: number }, { rank: number | null }>;

  /** For a guest and in a preview it stores nothing, and `isNew` is always true. */
  'achievements/unlock': Call<
    { key: string },
    Pick<ListedAchievement, 'name' | 'description'> & { isNew: boolean }
  >;
  /** `held` has the keys that the page keeps for a guest or a preview. */
  'achievements/list': Call<{ held?: string[] }, { achievements: ListedAchievement[] }>;

  /**
   * Reserves a seat and returns the key that the socket connects with, or null if the room is full.
   * The request's `seatKey` is this tab's previous key: that seat is either reused or released.
   */
  'rooms/enter': Call<RoomWish & { seatKey?: string }, { seatKey: string | null }>;

  /** `tab` tells a preview's players apart. A guest is known by a cookie that `enter` sets. */
  'matches/enter': Call<MatchWish & Tab, WatchedMatch>;
  'matches/open': Call<{ matchId: string } & Tab, WatchedMatch>;
  'matches/move': Call<MoveRequest & Tab, MatchSnapshot>;
  'matches/resign': Call<{ matchId: string } & Tab, MatchSnapshot>;
  'matches/mine': Call<Tab, { matches: MatchSummary[] }>;

  /** What is on sale now. In a preview, everything. */
  'store/offers': Call<Done, { skus: Offer[]; tips: Offer[] }>;
  'store/entitlements': Call<Done, { entitlements: Entitlement[] }>;
  /** `priceCents` is what the player agreed to. A test purchase is done at once, with no checkout. */
  'store/buy': Call<
    { sku: string; priceCents: number },
    { checkout: { purchaseId: string; url: string } | null }
  >;
  'store/status': Call<{ purchaseId: string }, { status: CheckoutStatus }>;
  'store/cancel': PlayerApi['store/status'];
  'store/consume': Call<{ sku: string; idempotencyKey: string }, Spending>;

  /** `sent` is false in a preview, where nothing is stored. */
  'reports/send': Call<NewReport, { sent: boolean }>;
  'reports/mine': Call<Done, { reports: OwnReport[] }>;

  /**
   * Only for the owner or a tester. A PNG, JPEG or WebP of at least 320x180, within the request
   * size limit.
   */
  snapshot: Call<{ imageBase64: string }, { accepted: boolean }>;
}

export interface Call<Request, Response> {
  request: Request;
  response: Response;
}

/**
 * `Body` with one list as JSON text. A request may hold only so many values, and a save with many
 * keys must still be written in one piece.
 */
export type AsJson<Body, List extends keyof Body> = Omit<Body, List> & Record<List, string>;

export type Done = Record<string, never>;
export type RequestOf<Path extends keyof PlayerApi> = PlayerApi[Path]['request'];
export type ResponseOf<Path extends keyof PlayerApi> = PlayerApi[Path]['response'];

export interface CurrentVersion {
  versionId: string;
  /** A fresh pass for the Game's frame, as a query string. Absent if the frame needs none. */
  passQuery?: string;
}

interface Tab {
  tab?: string;
}

export interface WatchedMatch {
  match: MatchSnapshot;
  /** For the socket that says when it changes. */
  watchKey: string;
}

export interface Likes {
  likes: number;
  liked: boolean;
}

/**
 * A null value removes the key. The write with the later `writtenAt` wins, so one with a timestamp
 * of 0 applies only if the key has never been written.
 */
export type SavedEntry = [key: string, value: string | null, writtenAt: number];

export interface Board {
  boardId: string;
  name: string;
  sort: 'asc' | 'desc';
  period: 'alltime' | 'weekly' | 'daily';
}

export interface BoardEntry {
  rank: number;
  score: number;
  playerId: string;
  displayName: string;
  isMe: boolean;
}

export interface Standings {
  entries: BoardEntry[];
  /** Entries in the current period. */
  total: number;
}

export interface BoardPanel {
  /** A verified board holds only scores from the Game's rules. */
  boards: (Board & { isVerified?: true })[];
  /** The top ten, and then the player's own entry if it is further down. */
  rows: Omit<BoardEntry, 'playerId'>[];
  total: number;
}

export interface Submission {
  /** The player's best in this period. For a guest, their best in this play. */
  best: number;
  isNewBest: boolean;
  /** The rank of `best`. For a guest, the rank that it would take. */
  rank: number;
  /** False for a guest, whose score is recorded only once they sign in. */
  recorded: boolean;
}

/** A secret one that the player lacks has no key, no description and a general name. */
export interface ListedAchievement {
  key: string | null;
  name: string;
  description: string | null;
  secret: boolean;
  unlocked: boolean;
  /** Of the Game's signed-in players, from 0 to 1. Null while it has had none. */
  share: number | null;
}

export interface Offer {
  sku: string;
  name: string;
  description: string | null;
  kind: 'item' | 'access' | 'consumable' | 'donation';
  priceCents: number;
  price: string;
}

export interface Entitlement extends Pick<Offer, 'sku' | 'kind'> {
  quantity: number;
}

export type CheckoutStatus = 'open' | 'processing' | 'paid' | 'cancelled';

export interface Spending {
  outcome: 'spent' | 'repeated' | 'none-left';
  /** How many the player has left. */
  quantity: number;
}

export type ReportCategory = 'bug' | 'performance' | 'content' | 'feedback' | 'other';

export interface NewReport {
  /** Random and secret. A report that is sent again with the same key is stored once. */
  key?: string;
  category: ReportCategory;
  /** Defaults to the version that the play began with. */
  versionId?: string;
  /** 1 to 2,000 characters. */
  description: string;
  viewport: { width: number; height: number };
  /** The Game's latest uncaught errors: at most 10, of 500 characters each. */
  errors: { message: string; line?: number }[];
}

export interface OwnReport {
  category: ReportCategory;
  description: string;
  status: 'open' | 'acknowledged' | 'resolved' | 'dismissed';
  creatorNote: string | null;
  createdAt: string;
}
