import type { PlayerApi, RequestOf, ResponseOf } from '../player-api.js';

/**
 * Browsers allow 64 KiB in total for `keepalive` requests, which can finish after the page closes.
 */
const MAX_KEEPALIVE_BYTES = 30 * 1024;

/** An error response from the server. The code is `offline` when it could not be reached. */
export class ServerError extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** `message` is for the Game's code, and may name tools and fields. */
    readonly messageForPeople = message,
    /** For `rate_limited`: how long until the limit allows another call. */
    readonly retryAfterSeconds?: number,
    /** What the Game's call rejects with, where `code` is not exact enough. */
    readonly sdkCode?: MiraDock.ErrorCode,
  ) {
    super(message);
  }

  /** Whether the same call could work later. */
  get isRetryable(): boolean {
    return ['offline', 'rate_limited', 'internal'].includes(this.code);
  }
}

export class TimeoutError extends ServerError {
  constructor() {
    super('offline', 'The server does not answer. Try again later.');
  }
}

const unreachable = () =>
  new ServerError('offline', 'The server cannot be reached. Try again later.');

/** What the page shows the player about a failure. */
export const textForPlayer = (error: unknown) =>
  error instanceof ServerError ? error.messageForPeople : 'Something went wrong. Try again.';

/** Client for the player API. Every request carries this play's ticket. */
export class Server {
  constructor(
    readonly ticket: string,
    private readonly credentials: RequestCredentials = 'same-origin',
  ) {}

  async call<Path extends keyof PlayerApi>(
    path: Path,
    request: RequestOf<Path>,
    /** A call that takes longer fails as `offline`. The server may still have acted on it. */
    timeoutMs?: number,
  ): Promise<ResponseOf<Path>> {
    const body = new TextEncoder().encode(JSON.stringify(request));
    const timeout = new AbortController();
    const timer = timeoutMs && setTimeout(timeout.abort.bind(timeout), timeoutMs);
    let response: Response, answer: unknown;
    try {
      response = await fetch(`/api/play/${path}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', 'x-play-ticket': this.ticket },
        body,
        credentials: this.credentials,
        keepalive: body.length <= MAX_KEEPALIVE_BYTES,
        signal: timeout.signal,
      });
      answer = await response.json();
    } catch {
      throw timeout.signal.aborted ? new TimeoutError() : unreachable();
    } finally {
      clearTimeout(timer);
    }
    if (response.ok) return answer as ResponseOf<Path>;
    const refusal = answer as
      (ServerError & { retry_after_seconds?: number; sdk_code?: MiraDock.ErrorCode }) | null;
    // An error with no code comes from a proxy, and says nothing about the call itself.
    if (typeof refusal?.code !== 'string') throw unreachable();
    const { code, message, messageForPeople, retry_after_seconds: retryAfter } = refusal;
    throw new ServerError(code, message, messageForPeople, retryAfter, refusal.sdk_code);
  }
}
