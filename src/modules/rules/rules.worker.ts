import { playBots } from './bot-matches.js';
import type { BotRun } from './bot-matches.js';
import type { Program, Request, RuleLimits } from './rules-protocol.js';
import { runHere } from './sandbox/sandbox.js';

// QuickJS asks this thread for its time zone. A match must replay the same on any machine.
Date.prototype.getTimezoneOffset = () => 0;

export type Job = { limits: RuleLimits } & (
  { program: Program; request: Request } | { bots: BotRun }
);

export default function work(job: Job): Promise<unknown> {
  const run = runHere(job.limits);
  return 'bots' in job ? playBots(run, job.bots, job.limits) : run(job.program, job.request);
}
