import { randomUUID } from 'node:crypto';
import { Processor } from '@nestjs/bullmq';
import { Logger } from '@nestjs/common';
import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { IsNull } from 'typeorm';
import { BlobStore } from '../../../platform/blobs/blob-store.js';
import { Clock, SECOND } from '../../../platform/clock.js';
import { Settings } from '../../../platform/config/settings.js';
import { Database } from '../../../platform/database/database.js';
import { EventBus } from '../../../platform/events/event-bus.js';
import { FairProcessor } from '../../../platform/queue/fair-processor.js';
import { logQueueError } from '../../../platform/queue/logging-processor.js';
import { repeat } from '../../../platform/repeat.js';
import type { PlaytestTask } from '../playtest-task.js';
import { PlaytestWorker } from '../playtest-worker.entity.js';
import { Playtest } from '../playtest.entity.js';
import { PlaytestFinished, PlaytestWorkerStarted } from '../playtest.events.js';
import { PLAYTESTS_QUEUE } from '../playtest-queue.service.js';
import type { PlaytestJob } from '../playtest-queue.service.js';
import { BrowsersService } from './browsers.service.js';

const BEAT = 5 * SECOND;

/**
 * Takes jobs only if this worker has Chromium. It then writes a heartbeat, which tells the API that
 * playtests can run.
 */
@Processor(PLAYTESTS_QUEUE, { autorun: false })
export class PlaytestsProcessor
  extends FairProcessor<PlaytestJob>
  implements OnApplicationBootstrap, OnModuleDestroy
{
  private readonly id = randomUUID();
  private stop: (() => Promise<void>) | undefined;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly events: EventBus,
    private readonly blobs: BlobStore,
    private readonly browsers: BrowsersService,
  ) {
    super();
  }

  async onApplicationBootstrap(): Promise<void> {
    if (!this.browsers.executablePath) {
      if (this.settings.PLAYTEST_CONCURRENCY > 0)
        new Logger('Playtest').log(
          'Chromium was not found, so this worker runs no playtests. Install it, or set CHROMIUM_PATH.',
        );
      return;
    }
    this.worker.concurrency = this.settings.PLAYTEST_CONCURRENCY;
    this.worker.run().catch(logQueueError);
    await this.announce();
    this.stop = repeat('Playtest', BEAT, () => this.announce());
    await this.events.emit(PlaytestWorkerStarted, {});
  }

  async onModuleDestroy(): Promise<void> {
    if (!this.stop) return;
    await this.stop();
    await this.database.repository(PlaytestWorker).delete(this.id).catch(logQueueError);
    // Wait for running playtests before the browsers are closed. One that ended later would leave
    // its browser running.
    await this.worker.close();
  }

  protected async handle(data: PlaytestJob): Promise<void> {
    // From release 0.1. The sweep for missing covers queues it anew.
    if ('coverOf' in data) return;
    const playtests = this.database.repository(Playtest);
    const row = await playtests.findOneBy({ id: data.playtestId, outcome: IsNull() });
    if (!row) return;
    await playtests.update(row.id, { isStarted: true });
    // The row is deleted when the caller hangs up.
    const caller = new AbortController();
    const stopWatching = repeat('Playtest', SECOND, async () => {
      if (!(await playtests.existsBy({ id: row.id }))) caller.abort();
    });
    const source = { html: row.html, readFile: (hash: string) => this.blobs.read(hash) };
    const outcome = await this.browsers
      .run(JSON.parse(row.task) as PlaytestTask, source, caller.signal)
      .finally(stopWatching);
    await playtests.update(row.id, { outcome: JSON.stringify(outcome) });
    await this.events.emit(PlaytestFinished, { id: row.id });
  }

  private async announce(): Promise<void> {
    await this.database
      .repository(PlaytestWorker)
      .upsert({ id: this.id, expiresAt: this.clock.fromNow(4 * BEAT) }, ['id']);
  }
}
