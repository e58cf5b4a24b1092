import type { Call, PlayerApi } from '../player-api.js';

/** The server's refusal, or the code `offline` when it could not be reached. */
export class ServerError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** The player API, as one play sees it. */
export class Server<Api extends Record<keyof Api, Call<object, object>> = PlayerApi> {
  constructor(private readonly ticket: string) {}

  /** `keepalive` lets a body of up to 64 KiB outlive the page. */
  async call<Path extends keyof Api & string>(
    path: Path,
    body: Api[Path]['request'],
    { keepalive = false } = {},
  ): Promise<Api[Path]['response']> {
    let response: Response, answer: object;
    try {
      response = await fetch(`/api/play/${path}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', 'x-play-ticket': this.ticket },
        body: JSON.stringify(body),
        keepalive,
      });
      answer = (await response.json()) as object;
    } catch {
      throw new ServerError('offline', 'The server cannot be reached. Try again later.');
    }
    if (response.ok) return answer;
    const { code, message } = answer as ServerError;
    throw new ServerError(code, message);
  }
}
