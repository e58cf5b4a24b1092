import { setTimeout as sleep } from 'node:timers/promises';
import type { GameRequest, GameResponse } from './messages.js';

/** Long enough for a loader to ask for its next file. */
const QUIET_MS = 400;
const POLL_MS = 20;

/** Passes the Game's requests to the worker, and knows when it has stopped loading files. */
export class GameRequests {
  onRefused: (path: string, status: number) => void = () => undefined;
  onServed: (bytes: number, at?: number) => void = () => undefined;
  private readonly asked = new Set<string>();
  private unanswered = 0;
  private lastAnswerAt = 0;

  constructor(private readonly askWorker: (request: GameRequest) => Promise<GameResponse>) {}

  /** `deliver` hands the worker's answer to the browser, which takes seconds for a large file. */
  async serve(request: GameRequest, deliver: (response: GameResponse) => Promise<void>) {
    // A Game that asks for one file again and again is polling, and no longer loading.
    const isNew = !this.asked.has(request.path);
    this.asked.add(request.path);
    if (isNew) this.unanswered++;
    try {
      const response = await this.askWorker(request);
      if (response.status !== 200) this.onRefused(request.path, response.status);
      this.onServed(response.body.length);
      await deliver(response);
    } finally {
      if (isNew) {
        this.unanswered--;
        this.lastAnswerAt = performance.now();
      }
    }
  }

  get count(): number {
    return this.asked.size;
  }

  /** Resolves after `ms` in which no new file was on its way. */
  async idleFor(ms: number, signal: AbortSignal): Promise<void> {
    do await sleep(ms, null, { signal });
    while (this.unanswered > 0 || performance.now() < this.lastAnswerAt + ms);
  }

  /** `catchUp` resolves once the page is free, since a busy page cannot ask for anything. */
  async untilQuiet(deadline: number, catchUp: () => Promise<unknown>): Promise<void> {
    for (let known = -1; known !== this.asked.size && performance.now() < deadline;) {
      known = this.asked.size;
      while (this.isLoading && performance.now() < deadline) await sleep(POLL_MS);
      await catchUp();
      await sleep(POLL_MS);
    }
  }

  get isLoading(): boolean {
    return this.unanswered > 0 || performance.now() < this.lastAnswerAt + QUIET_MS;
  }
}
