// What a play page sees of its play, and sends with its heartbeats for the Game's insights.

export type Device = 'phone' | 'tablet' | 'desktop';

export interface PlayError {
  kind: 'uncaught_error' | 'missing_file' | 'blocked_request' | 'sdk_call_failed' | 'rules_error';
  message: string;
  /** Left out for the Game's page. */
  file?: string;
  line?: number;
  column?: number;
}

/** All that has been seen so far, so a later one makes all earlier ones needless. */
export interface ObservedPlay {
  /** Grows with each change. */
  sequence: number;
  /** From opening the page. Left out until the Game has loaded. */
  loadMs?: number;
  hadInput: boolean;
  /** Frames a second. */
  fps?: number;
  errors: PlayError[];
  /** In the order in which they were first reached, each with its highest value. */
  steps: [name: string, value: number | null][];
}
