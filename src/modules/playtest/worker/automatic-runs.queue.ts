import { InjectQueue } from '@nestjs/bullmq';
import { Injectable } from '@nestjs/common';
import { Queue } from 'bullmq';
import { MINUTE } from '../../../platform/clock.js';
import { OnEvent } from '../../../platform/events/event.js';
import { addJob } from '../../../platform/queue/jobs.js';
import { logQueueError } from '../../../platform/queue/logging-processor.js';
import { ScheduledJob } from '../../../platform/queue/scheduled-job.decorator.js';
import { AccountStatusChanged } from '../../accounts/accounts.events.js';
import { GameChanged } from '../../games/games.events.js';
import type { AccessChange } from '../../policy/policy.events.js';
import { VersionReleased } from '../../versions/versions.events.js';
import { PlaytestWorkerStarted } from '../playtest.events.js';
import { PlaytestQueue } from '../playtest-queue.service.js';
import { DueRunsReadModel } from './due-runs.read-model.js';
import type { CoverJob, GameFilter, PhoneCheckJob } from './due-runs.read-model.js';

/** Operators know this name, and the sweep's, from the metrics. */
export const AUTOMATIC_RUNS_QUEUE = 'covers';

export type AutomaticJob = CoverJob | PhoneCheckJob;

/** Of each kind. */
const MAX_JOBS_PER_SWEEP = 20;
const RETRIES = { attempts: 8, backoff: { type: 'exponential', delay: MINUTE } };

/** Queues the covers and the phone checks that are due. */
@Injectable()
export class AutomaticRunsQueue {
  constructor(
    @InjectQueue(AUTOMATIC_RUNS_QUEUE) private readonly queue: Queue<AutomaticJob>,
    private readonly due: DueRunsReadModel,
    private readonly playtests: PlaytestQueue,
  ) {
    queue.on('error', logQueueError);
  }

  @OnEvent<AccessChange>(GameChanged, VersionReleased, AccountStatusChanged)
  async queueAfter({ gameId, accountId }: AccessChange): Promise<void> {
    await this.queueAmong({ gameId, ownerId: accountId });
  }

  /** Finds the Games that were missed because their event was lost, or no worker had Chromium. */
  @OnEvent(PlaytestWorkerStarted)
  @ScheduledJob('queue-missing-covers')
  async queueMissing(): Promise<void> {
    await this.queueAmong({});
  }

  private async queueAmong(games: GameFilter): Promise<void> {
    if (!(await this.playtests.anyWorkerHasChromium())) return;
    for (const job of await this.due.covers(games, MAX_JOBS_PER_SWEEP))
      await addJob(this.queue, 'cover', job, { ...RETRIES, deduplication: { id: job.versionId } });
    for (const job of await this.due.phoneChecks(games, MAX_JOBS_PER_SWEEP)) {
      const deduplication = { id: `${job.versionId} ${job.orientation}` };
      // A job with a priority waits for those with none, so covers go first.
      await addJob(this.queue, 'phone-check', job, { ...RETRIES, deduplication, priority: 1 });
    }
  }
}
