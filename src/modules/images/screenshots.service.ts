import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import { personOf } from '../../platform/actor.js';
import type { AccountActor } from '../../platform/actor.js';
import { BlobStore } from '../../platform/blobs/blob-store.js';
import { contentOf } from '../../platform/blobs/content.js';
import { Clock, SECOND } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { BatchedDeletion } from '../../platform/deletion/batched-deletion.js';
import { ScheduledJob } from '../../platform/queue/scheduled-job.decorator.js';
import { hashSecret } from '../../platform/secrets.js';
import { AccountsService } from '../accounts/accounts.service.js';
import { newScreenshotSecret, screenshotPath } from '../games/screenshot-links.js';
import { PolicyService } from '../policy/policy.service.js';
import { ImageErrors } from './images.errors.js';
import { Screenshot } from './screenshot.entity.js';

/** Keeps screenshots behind short-lived links. */
@Injectable()
export class ScreenshotsService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly blobs: BlobStore,
    private readonly deletion: BatchedDeletion,
    private readonly accounts: AccountsService,
    private readonly policy: PolicyService,
  ) {}

  /** Returns a link for each picture, in order. Call it outside any transaction. */
  async keep(owner: { accountId: string; gameId?: string }, jpegs: Buffer[]): Promise<string[]> {
    if (jpegs.length === 0) return [];
    const expiresAt = this.clock.fromNow(this.settings.LIMIT_SCREENSHOT_SECONDS * SECOND);
    const shots = jpegs.map((jpeg) => ({
      secret: newScreenshotSecret(),
      content: contentOf(jpeg),
    }));
    const rows = shots.map(({ secret, content }) => ({
      secretHash: hashSecret(secret),
      accountId: owner.accountId,
      gameId: owner.gameId ?? null,
      hash: content.hash,
      expiresAt,
    }));
    const contents = shots.map(({ content }) => content);
    await this.blobs.store(contents, () => this.screenshots.insert(rows));
    return shots.map(({ secret }) => this.settings.PUBLIC_URL + screenshotPath(secret));
  }

  /** For whoever holds the link. */
  async read(secret: string): Promise<Buffer> {
    const screenshot = await this.find(secret);
    if (!screenshot) throw ImageErrors.deadScreenshotLink();
    return this.blobs.read(screenshot.hash);
  }

  async readOwn({ accountId }: AccountActor, secret: string): Promise<Buffer> {
    const screenshot = await this.find(secret);
    if (screenshot?.accountId !== accountId) throw ImageErrors.noSuchOwnScreenshot();
    return this.blobs.read(screenshot.hash);
  }

  @ScheduledJob('delete-expired-screenshots')
  deleteExpired(): Promise<void> {
    return this.deletion.deleteWhere(Screenshot, 'expires_at <= $1', this.clock.now());
  }

  private async find(secret: string): Promise<Screenshot | null> {
    const screenshot = await this.screenshots.findOneBy({
      secretHash: hashSecret(secret),
      expiresAt: MoreThan(this.clock.now()),
    });
    return screenshot && (await this.couldBeTakenNow(screenshot)) ? screenshot : null;
  }

  /** Asked at each request, so that a suspension or a deletion ends the link at once. */
  private async couldBeTakenNow({ accountId, gameId }: Screenshot): Promise<boolean> {
    if (gameId) return this.policy.allows(personOf({ id: accountId }), 'playtest', { id: gameId });
    return (await this.accounts.findById(accountId))?.suspendedAt === null;
  }

  private get screenshots() {
    return this.database.repository(Screenshot);
  }
}
