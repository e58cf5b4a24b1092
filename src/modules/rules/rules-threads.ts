import { Piscina } from 'piscina';
import { MINUTE, SECOND } from '../../platform/clock.js';
import type { Settings } from '../../platform/config/settings.js';
import { packageFile } from '../../platform/package.js';
import type { BotRun } from './bot-matches.js';
import type { Program, Request, RuleLimits, Run } from './rules-protocol.js';
import type { Job } from './rules.worker.js';

/** A thread keeps the time limit itself. One that is silent for this much longer is ended. */
const STUCK_MS = 10 * SECOND;

export const ruleLimitsOf = (settings: Settings): RuleLimits => ({
  milliseconds: settings.LIMIT_RULES_MS,
  memoryMib: settings.LIMIT_RULES_MEMORY_MIB,
  stateBytes: settings.LIMIT_MATCH_STATE_BYTES,
  moves: settings.LIMIT_MATCH_MOVES,
});

/** The threads that run QuickJS. None starts until it is needed. Give it no more jobs at once than `size`. */
export class RulesThreads {
  private pool: Piscina<Job, unknown> | undefined;

  constructor(
    readonly limits: RuleLimits,
    private readonly size: number,
  ) {}

  readonly run = ((program: Program, request: Request) =>
    this.send({ program, request, limits: this.limits })) as Run;

  /** Plays on for a moment, and gives the run as it then stands. */
  playBots(bots: BotRun): Promise<BotRun> {
    return this.send({ bots, limits: this.limits }) as Promise<BotRun>;
  }

  async close(): Promise<void> {
    await this.pool?.close();
  }

  private async send(job: Job): Promise<unknown> {
    this.pool ??= new Piscina({
      filename: packageFile('dist/src/modules/rules/rules.worker.js'),
      minThreads: 0,
      maxThreads: this.size,
      idleTimeout: 10 * MINUTE,
      env: {},
      // Piscina tries `require` first. Node aborts the process if a thread is stopped while that links a module.
      execArgv: ['--no-experimental-require-module'],
    });
    const stop = new AbortController();
    const timer = setTimeout(stop.abort.bind(stop), STUCK_MS + 10 * this.limits.milliseconds);
    try {
      return await this.pool.run(job, { signal: stop.signal });
    } finally {
      clearTimeout(timer);
    }
  }
}
