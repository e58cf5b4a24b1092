import { Injectable } from '@nestjs/common';
import { GUEST } from '../../../platform/actor.js';
import { BlobStore } from '../../../platform/blobs/blob-store.js';
import { contentOf } from '../../../platform/blobs/content.js';
import { Database } from '../../../platform/database/database.js';
import { ImageQueueService } from '../../images/image-queue.service.js';
import { IMAGE_SIZES } from '../../images/image.entity.js';
import { ImagesService } from '../../images/images.service.js';
import { PolicyService } from '../../policy/policy.service.js';
import { VersionsService } from '../../versions/versions.service.js';
import { CoverAttempt } from '../cover-attempt.entity.js';
import type { Step } from '../playtest-arguments.js';
import { AutomaticRunsService } from './automatic-runs.service.js';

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
    private readonly database: Database,
    private readonly policy: PolicyService,
    private readonly versions: VersionsService,
    private readonly blobs: BlobStore,
    private readonly images: ImagesService,
    private readonly imageQueue: ImageQueueService,
    private readonly runs: AutomaticRunsService,
  ) {}

  async take(gameId: string, versionId: string): Promise<void> {
    // The Game may have been suspended or hidden since its job was queued.
    const access = await this.policy.accessTo(GUEST, { id: gameId });
    if (!access?.allows('autoCover') || (await this.images.current(gameId))) return;
    const version = await this.versions.find(gameId, versionId);
    if (!version) return;
    if (!(await this.database.insertIfAbsent(CoverAttempt, { versionId }))) return;
    const outcome = await this.runs
      .run(access.game, version, { viewport: IMAGE_SIZES.large, script: SCRIPT })
      .catch(async (error: unknown) => {
        await this.database.repository(CoverAttempt).delete(versionId);
        throw error;
      });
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
}
