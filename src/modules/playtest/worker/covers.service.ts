import { InjectQueue } from '@nestjs/bullmq';
import { Injectable } from '@nestjs/common';
import { Queue } from 'bullmq';
import { GUEST } from '../../../platform/actor.js';
import { BlobStore } from '../../../platform/blobs/blob-store.js';
import { contentOf } from '../../../platform/blobs/content.js';
import { MINUTE } from '../../../platform/clock.js';
import { Database } from '../../../platform/database/database.js';
import { OnEvent } from '../../../platform/events/event.js';
import { addJob } from '../../../platform/queue/jobs.js';
import { logQueueError } from '../../../platform/queue/logging-processor.js';
import { ScheduledJob } from '../../../platform/queue/scheduled-job.decorator.js';
import { AccountStatusChanged } from '../../accounts/accounts.events.js';
import { GameChanged } from '../../games/games.events.js';
import { ImageQueueService } from '../../images/image-queue.service.js';
import { IMAGE_SIZES } from '../../images/image.entity.js';
import { ImagesService } from '../../images/images.service.js';
import type { AccessChange } from '../../policy/policy.events.js';
import { PolicyService } from '../../policy/policy.service.js';
import { FilesService } from '../../versions/files/files.service.js';
import { VersionReleased } from '../../versions/versions.events.js';
import { VersionsService } from '../../versions/versions.service.js';
import { CoverAttempt } from '../cover-attempt.entity.js';
import type { Step } from '../playtest-arguments.js';
import { PlaytestWorkerStarted } from '../playtest.events.js';
import { PlaytestQueue } from '../playtest-queue.service.js';
import { SetupsService } from '../setups.service.js';
import { MissingCoversReadModel } from './missing-covers.read-model.js';
import type { CoverJob } from './missing-covers.read-model.js';

export const COVERS_QUEUE = 'covers';

const MAX_JOBS_PER_SWEEP = 20;
const STOPS_A_COVER = ['blank', 'frozen', 'memory_limit', 'time_limit'];

/** Most Games start on a tap or a key, and look their best a moment later. */
const SCRIPT: Step[] = [
  { action: 'wait', ms: 500 },
  { action: 'screenshot' },
  { action: 'key', key: 'Space' },
  { action: 'tap' },
  { action: 'wait', ms: 800 },
];

/** Takes a cover for a published Game that has none, by running it in a browser. */
@Injectable()
export class CoversService {
  constructor(
    @InjectQueue(COVERS_QUEUE) private readonly queue: Queue<CoverJob>,
    private readonly database: Database,
    private readonly policy: PolicyService,
    private readonly missing: MissingCoversReadModel,
    private readonly versions: VersionsService,
    private readonly files: FilesService,
    private readonly blobs: BlobStore,
    private readonly images: ImagesService,
    private readonly imageQueue: ImageQueueService,
    private readonly playtests: PlaytestQueue,
    private readonly setups: SetupsService,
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

  async take(gameId: string, versionId: string): Promise<void> {
    // The Game may have been suspended or hidden since its job was queued.
    const access = await this.policy.accessTo(GUEST, { id: gameId });
    if (!access?.allows('autoCover') || (await this.images.current(gameId))) return;
    const version = await this.versions.find(gameId, versionId);
    if (!version) return;
    const { html, pagePath, files } = await this.files.buildOf(version);
    if (!(await this.database.insertIfAbsent(CoverAttempt, { versionId }))) return;
    // The shop may be closed, and a price on a cover would outlive the next change of it.
    const setup = { ...(await this.setups.of(access.game)), offers: [] };
    const task = {
      viewport: IMAGE_SIZES.large,
      script: SCRIPT,
      setup,
      pagePath,
      files,
      rules: version.rules,
    };
    const outcome = await this.playtests
      .runInBackground(access.game.ownerId, task, html)
      .catch((error: unknown) => ({ failure: (error as Error).message }));
    if ('failure' in outcome) {
      await this.database.repository(CoverAttempt).delete(versionId);
      throw new Error(outcome.failure);
    }
    if (outcome.report.problems.some(({ code }) => STOPS_A_COVER.includes(code))) return;
    // The largest JPEG has the most detail, so it makes the best cover.
    const [richest] = outcome.images.sort((first, second) => second.length - first.length);
    if (!richest) return;
    const original = contentOf(Buffer.from(richest, 'base64'));
    const imageId = await this.blobs.store([original], () =>
      this.images.add({ gameId, source: 'playtest', versionId, stagedVersionId: null }, original),
    );
    await this.imageQueue.add(imageId);
  }

  private async queueAmong(games: { gameId?: string; ownerId?: string }): Promise<void> {
    if (!(await this.playtests.anyWorkerHasChromium())) return;
    for (const job of await this.missing.find(games, MAX_JOBS_PER_SWEEP)) {
      await addJob(this.queue, 'cover', job, {
        deduplication: { id: job.versionId },
        attempts: 8,
        backoff: { type: 'exponential', delay: MINUTE },
      });
    }
  }
}
