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
    /** Listens to the page. Returns a function that stops listening. */
    on<Name extends keyof Events>(event: Name, listener: Events[Name]): () => void;
    /** Fills the screen with the Game. Call it from a click, tap or key press. */
    requestFullscreen(): Promise<void>;
    getPlayer(): Promise<Player>;
    /** Offers a guest the sign-in page. Resolves at once for a signed-in player. */
    requestSignIn(): Promise<Player>;
  }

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

  type ErrorCode = 'invalid_argument' | 'needs_gesture' | 'cancelled' | 'unavailable';

  interface SdkError extends Error {
    name: 'MiraDockError';
    code: ErrorCode;
  }
}

declare var MiraDock: MiraDock.Sdk;
