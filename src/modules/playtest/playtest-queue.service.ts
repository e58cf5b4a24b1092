import { randomUUID } from 'node:crypto';
import { InjectQueue } from '@nestjs/bullmq';
import { Injectable } from '@nestjs/common';
import { Queue } from 'bullmq';
import { LessThanOrEqual, MoreThan } from 'typeorm';
import { Clock, MINUTE, SECOND } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { EventBus } from '../../platform/events/event-bus.js';
import { addJob } from '../../platform/queue/jobs.js';
import { logQueueError } from '../../platform/queue/logging-processor.js';
import { ScheduledJob } from '../../platform/queue/scheduled-job.decorator.js';
import { ActionLimits } from '../../platform/rate-limits/action-limits.js';
import type { PlaytestOutcome } from './playtest-report.js';
import type { PlaytestTask } from './playtest-task.js';
import { PlaytestWorker } from './playtest-worker.entity.js';
import { Playtest } from './playtest.entity.js';
import { PlaytestErrors } from './playtest.errors.js';
import { PlaytestFinished } from './playtest.events.js';

export const PLAYTESTS_QUEUE = 'playtests';

export type PlaytestJob =
  { playtestId: string; tenant?: string } | { coverOf: string; versionId: string };

/**
 * Short enough that, with the default time limit, a call answers within the minute that MCP clients
 * allow.
 */
const CALLER_WAIT_MS = 25 * SECOND;
const BACKGROUND_WAIT_MS = 2 * MINUTE;
/** BullMQ's lowest priority. */
const LAST = 2 ** 21 - 1;

/** Hands playtests to the workers that have a browser, and waits for their outcomes. */
@Injectable()
export class PlaytestQueue {
  private isStopping = false;

  constructor(
    @InjectQueue(PLAYTESTS_QUEUE) private readonly queue: Queue<PlaytestJob>,
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly events: EventBus,
    private readonly limits: ActionLimits,
  ) {
    queue.on('error', logQueueError);
  }

  /** For a caller who waits. It counts against the account's limits. */
  async run(accountId: string, task: PlaytestTask, html: Buffer): Promise<PlaytestOutcome> {
    if (!(await this.anyWorkerHasChromium())) throw PlaytestErrors.noBrowser();
    const { LIMIT_PLAYTEST_QUEUE: most, LIMIT_PLAYTESTS_AT_ONCE: mostOwn } = this.settings;
    const id = randomUUID();
    const ownAhead = await this.database.transaction(async () => {
      await this.database.lockName('playtest queue');
      const current = { expiresAt: MoreThan(this.clock.now()) };
      const own = await this.playtests.countBy({ ...current, accountId });
      if (own >= mostOwn) throw PlaytestErrors.tooManyAtOnce({ limit: mostOwn });
      if ((await this.playtests.countBy(current)) >= most) throw PlaytestErrors.queueFull();
      await this.insert({ id, accountId, html }, task, CALLER_WAIT_MS);
      return own;
    });
    try {
      await this.limits.use(
        { subject: 'Playtest', limit: 'LIMIT_PLAYTESTS_PER_HOUR', window: 'hour' },
        accountId,
      );
      // Lower numbers run first, so each account's first playtest passes the others' later ones.
      return await this.outcomeOf(id, accountId, ownAhead, CALLER_WAIT_MS);
    } finally {
      await this.playtests.delete(id);
    }
  }

  /** For work that nobody asked for, such as a cover. It goes last, and counts against no limit. */
  async runInBackground(
    tenant: string,
    task: PlaytestTask,
    html: Buffer,
  ): Promise<PlaytestOutcome> {
    const id = randomUUID();
    await this.insert({ id, accountId: id, html }, task, BACKGROUND_WAIT_MS);
    try {
      return await this.outcomeOf(id, tenant, LAST, BACKGROUND_WAIT_MS);
    } finally {
      await this.playtests.delete(id);
    }
  }

  /** Lets a worker stop without waiting for the playtests that it has queued. */
  stopWaiting(): void {
    this.isStopping = true;
  }

  anyWorkerHasChromium(): Promise<boolean> {
    return this.database
      .repository(PlaytestWorker)
      .existsBy({ expiresAt: MoreThan(this.clock.now()) });
  }

  @ScheduledJob('delete-expired-playtests')
  async deleteExpired(): Promise<void> {
    const lapsed = { expiresAt: LessThanOrEqual(this.clock.now()) };
    await this.playtests.delete(lapsed);
    await this.database.repository(PlaytestWorker).delete(lapsed);
  }

  private async insert(
    row: Pick<Playtest, 'id' | 'accountId' | 'html'>,
    task: PlaytestTask,
    maxWaitMs: number,
  ): Promise<void> {
    const expiresAt = this.clock.fromNow(maxWaitMs + this.maxRunMs);
    await this.playtests.insert({ ...row, task: JSON.stringify(task), expiresAt });
  }

  private async outcomeOf(id: string, tenant: string, priority: number, maxWaitMs: number) {
    await addJob(this.queue, 'playtest', { playtestId: id, tenant }, { priority });
    const wait = (timeoutMs: number) =>
      this.events.waitFor(PlaytestFinished, id, timeoutMs, async () => {
        const row = await this.playtests.findOne({
          where: { id },
          select: { id: true, outcome: true },
        });
        return row?.outcome ?? (row && !this.isStopping ? undefined : null);
      });
    let outcome = await wait(maxWaitMs);
    if (outcome === undefined && (await this.playtests.existsBy({ id, isStarted: true })))
      outcome = await wait(this.maxRunMs);
    if (!outcome) throw PlaytestErrors.queueFull();
    return JSON.parse(outcome) as PlaytestOutcome;
  }

  private get maxRunMs(): number {
    return this.settings.LIMIT_PLAYTEST_SECONDS * SECOND;
  }

  private get playtests() {
    return this.database.repository(Playtest);
  }
}
