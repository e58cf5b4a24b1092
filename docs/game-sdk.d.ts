/** Types of the MiraDock Game SDK, version 1. The specification is at /docs/game-sdk. */
declare namespace MiraDock {
  interface Sdk {
    readonly version: 1;
    /** Says that the Game can be played, which removes the page's loading label. */
    ready(): Promise<void>;
    /** Says that a round has begun. The page asks the device to keep its screen on. */
    gameplayStart(): Promise<void>;
    /** Says that the round is over, or that a menu is open. */
    gameplayStop(): Promise<void>;
    /** Says that this play has reached a step, such as a level. The Game's insights count those that do. */
    track(name: string, value?: number | string): Promise<void>;
    /** Listens to the page. Returns a function that stops listening. */
    on<Name extends keyof Events>(event: Name, listener: Events[Name]): () => void;
    /** Fills the screen with the Game. Call it from a click, tap or key press. */
    requestFullscreen(): Promise<void>;
    getPlayer(): Promise<Player>;
    /** Offers a guest the sign-in page. Resolves at once for a signed-in player. */
    requestSignIn(): Promise<Player>;
    readonly storage: Saves;
    readonly leaderboards: Leaderboards;
    readonly achievements: Achievements;
    readonly store: Store;
    readonly rooms: Rooms;
    readonly matches: Matches;
    /** Offers the player a few amounts to tip. Resolves once one is paid. */
    tip(): Promise<void>;
    /** Opens the share sheet, or copies a link to the Game. */
    share(link?: {
      text?: string;
      params?: Record<string, string | number | boolean>;
    }): Promise<void>;
    /** The `params` of the link that opened the page. */
    getParams(): Promise<Record<string, string>>;
    /** Opens the report form. Resolves once the player has sent it and is back in the Game. */
    report(draft?: { category?: ReportCategory; description?: string }): Promise<void>;
    /**
     * Offers a canvas, by default the largest, as the Game's cover. Ignored for ordinary players.
     */
    snapshot(canvas?: HTMLCanvasElement): Promise<{ accepted: boolean }>;
  }

  /** The same saves as `localStorage`, with the values as JSON. */
  interface Saves {
    /** Null for a key that is not set. */
    get(key: string): Promise<unknown>;
    set(key: string, value: unknown): Promise<void>;
    remove(key: string): Promise<void>;
  }

  interface Leaderboards {
    /** After `unavailable` or `rate_limited`, the page keeps the score and sends it later. */
    submit(boardId: string, score: number): Promise<Submission>;
    top(boardId: string, limit?: number): Promise<Standings>;
    /** The player's entry, with `range` entries on each side. Empty if they have none. */
    aroundMe(boardId: string, range?: number): Promise<Standings>;
  }

  interface Submission {
    best: number;
    isNewBest: boolean;
    rank: number;
    /** False for a guest, whose score goes on the board once they sign in. */
    recorded: boolean;
  }

  interface Standings {
    entries: {
      rank: number;
      score: number;
      playerId: string;
      displayName: string;
      isMe: boolean;
    }[];
    total: number;
  }

  interface Achievements {
    unlock(key: string): Promise<{ isNew: boolean; recorded: boolean }>;
    list(): Promise<Achievement[]>;
  }

  interface Achievement {
    key: string | null;
    name: string;
    description: string | null;
    secret: boolean;
    unlocked: boolean;
    share: number | null;
  }

  interface Store {
    /** What is on sale now. Empty while the shop is closed. */
    list(): Promise<Offer[]>;
    /** Asks the player to buy one. Resolves once it is paid, or at once if it is already owned. */
    purchase(sku: string): Promise<Entitlement>;
    entitlements(): Promise<Entitlement[]>;
    /** Spends one of a consumable. Calling again with the same key spends no more. */
    consume(sku: string, idempotencyKey: string): Promise<Consumption>;
  }

  type SkuKind = 'item' | 'access' | 'consumable' | 'donation';

  interface Offer {
    sku: string;
    name: string;
    description: string | null;
    kind: SkuKind;
    priceCents: number;
    /** Ready to show, with its currency sign. */
    price: string;
  }

  interface Entitlement {
    sku: string;
    kind: SkuKind;
    quantity: number;
  }

  interface Consumption {
    /** How many the player has left. */
    quantity: number;
    /** True if this idempotency key was used before, so nothing more was spent. */
    repeated: boolean;
  }

  /** A page is in one room at a time. Entering another leaves it. */
  interface Rooms {
    /** A new room, which only those with its code or invite link can join. */
    create(): Promise<Room>;
    /** With no code, the room of the page's invite link, or of another tab of its test link. */
    join(code?: string): Promise<Room>;
    /** The fullest public room that has space, or else a new one. */
    quickMatch(): Promise<Room>;
  }

  interface Room {
    readonly code: string;
    /** This player's id in the room. */
    readonly me: string;
    /** In the order of their numbers, this player included. */
    readonly players: readonly RoomPlayer[];
    readonly hostId: string;
    readonly isHost: boolean;
    /** Whether the room has at least the Game's `minPlayers`. */
    readonly isReady: boolean;
    readonly state: Readonly<Record<string, unknown>>;
    /** Sends to every other player, or only to the id `to`. A failure comes as an `error` event. */
    send(data: unknown, to?: string): void;
    /** Sets these keys of the state, for everybody. `null` removes a key. */
    setState(changes: Record<string, unknown>): Promise<void>;
    on<Name extends keyof RoomEvents>(event: Name, listener: RoomEvents[Name]): () => void;
    leave(): Promise<void>;
  }

  interface RoomPlayer {
    /** Identifies the seat in this room, so each guest has a different one too. */
    id: string;
    /** The lowest number that was free when the player joined, starting at 1. */
    number: number;
    displayName: string;
    isGuest: boolean;
    isConnected: boolean;
  }

  interface RoomEvents {
    join: (player: RoomPlayer) => void;
    leave: (player: RoomPlayer) => void;
    /** A player, perhaps this one, lost their connection or got it back. */
    presence: (player: RoomPlayer) => void;
    host: (hostId: string) => void;
    ready: () => void;
    message: (data: unknown, stamp: { from: string; seq: number }) => void;
    state: (state: Room['state'], changes: Record<string, unknown>) => void;
    close: (reason: string) => void;
    error: (error: SdkError) => void;
  }

  /** Turn-based play that the Game's rules run on the server. A page follows one match at a time. */
  interface Matches {
    /** A new match, which only those with its code or invite link can join. With daily rules, today's. */
    create(settings?: MatchSettings): Promise<Match>;
    /** With no code, the match in the page's link: an invitation, or the one from before a reload. */
    join(code?: string): Promise<Match>;
    /** The public match that waits for players with these settings, or else a new one. */
    quickMatch(settings?: MatchSettings): Promise<Match>;
    /** This player's open matches and their last ten others, the latest to change first. */
    mine(): Promise<MatchSummary[]>;
    open(id: string): Promise<Match>;
  }

  interface MatchSettings {
    /** From the Game's `minPlayers` to its `maxPlayers`. By default, the nearest to 2. */
    players?: number;
    /** Any JSON, which the rules get as `options`. */
    options?: unknown;
    /** It scores nothing, and does not get the day's chance. */
    practice?: boolean;
  }

  interface MatchSummary {
    readonly id: string;
    readonly code: string;
    readonly status: 'waiting' | 'playing' | 'over';
    /** How many play. It begins when `players` has this many. */
    readonly seats: number;
    readonly isPractice: boolean;
    /** Whether it was made by `quickMatch`. */
    readonly isPublic: boolean;
    readonly players: readonly {
      number: number;
      displayName: string;
      isGuest: boolean;
      hasLeft: boolean;
    }[];
    /** This player's number, from 1. */
    readonly me: number;
    /** The numbers of those who may move. */
    readonly turn: readonly number[];
    readonly isMyTurn: boolean;
    /** When the turn's time is up, in milliseconds since 1970. */
    readonly deadline: number | null;
    readonly result: {
      winners: number[];
      /** By board, and then by player. */
      scores: Record<string, Record<string, number>>;
      achievements?: string[];
      /** Left out if the rules' `result` ended it. */
      reason?: 'resigned' | 'timeout' | 'cancelled' | 'failed';
    } | null;
  }

  interface Match extends MatchSummary {
    /** What the rules' `view` gives this player. Null until the match begins. */
    readonly view: unknown;
    /** Resolves once the move is stored, and the match shows it. Wait for one before the next. */
    move(name: string, argument?: unknown): Promise<void>;
    resign(): Promise<void>;
    /** The listener is also called once at first, just after the code that added it. */
    on(event: 'change', listener: (match: Match) => void): () => void;
  }

  type ReportCategory = 'bug' | 'performance' | 'content' | 'feedback' | 'other';

  interface Events {
    pause: () => void;
    resume: () => void;
    mute: (muted: boolean) => void;
  }

  interface Player {
    /** Differs from Game to Game. */
    id: string;
    /** Chosen by the player: show it as text, never as HTML. */
    displayName: string;
    isGuest: boolean;
  }

  type ErrorCode =
    | 'invalid_argument'
    | 'needs_gesture'
    | 'cancelled'
    | 'not_found'
    | 'rate_limited'
    | 'quota_exceeded'
    | 'none_left'
    | 'pending'
    | 'room_full'
    | 'move_refused'
    | 'rules_failed'
    | 'unavailable';

  interface SdkError extends Error {
    name: 'MiraDockError' | 'QuotaExceededError';
    code: ErrorCode;
  }
}

declare var MiraDock: MiraDock.Sdk;
