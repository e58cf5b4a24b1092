import { Injectable } from '@nestjs/common';
import type { OnApplicationShutdown } from '@nestjs/common';
import { SECOND } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { assertNoTransaction } from '../../platform/database/transaction.js';
import { callersClaim, FairShare } from '../../platform/fair-share.js';
import type { BotRun } from './bot-matches.js';
import type { RuleLimits, Run } from './rules-protocol.js';
import { ruleLimitsOf, RulesThreads } from './rules-threads.js';

const MAX_WAITING = 200;
const MAX_WAIT_MS = 5 * SECOND;

/** The Game that rules are run for. */
export interface RulesOwner {
  id: string;
  ownerId: string;
}

/**
 * Shares the threads. A Game's callers take turns at its one place in its owner's line, and owners take
 * turns at the threads. So slow rules delay another Game by one run at most.
 */
@Injectable()
export class RulesRunner implements OnApplicationShutdown {
  private readonly threads: RulesThreads;
  private readonly byOwner: FairShare;
  private readonly byGame = new Map<string, { line: FairShare; callers: number }>();

  constructor(settings: Settings) {
    this.threads = new RulesThreads(ruleLimitsOf(settings), settings.RULES_THREADS);
    this.byOwner = new FairShare({
      capacity: settings.RULES_THREADS,
      maxWaiting: MAX_WAITING,
      maxWaitMs: MAX_WAIT_MS,
    });
  }

  get limits(): RuleLimits {
    return this.threads.limits;
  }

  /** With no Game, the work is the caller's own, as when HTML is validated. */
  runFor(game?: RulesOwner): Run {
    return (program, request) => this.inTurn(game, () => this.threads.run(program, request));
  }

  playBots(bots: BotRun): Promise<BotRun> {
    return this.inTurn(undefined, () => this.threads.playBots(bots));
  }

  onApplicationShutdown(): Promise<void> {
    return this.threads.close();
  }

  private async inTurn<Result>(game: RulesOwner | undefined, work: () => Promise<Result>) {
    assertNoTransaction('Running rules');
    const claim = callersClaim();
    if (!game) return this.byOwner.use(claim, work);

    const own = this.byGame.get(game.id) ?? {
      line: new FairShare({ capacity: 1, maxWaiting: MAX_WAITING, maxWaitMs: MAX_WAIT_MS }),
      callers: 0,
    };
    this.byGame.set(game.id, own);
    own.callers++;
    try {
      return await own.line.use(claim, () =>
        this.byOwner.use({ ...claim, tenant: game.ownerId }, work),
      );
    } finally {
      if (--own.callers === 0) this.byGame.delete(game.id);
    }
  }
}
