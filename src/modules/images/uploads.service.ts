import { Injectable } from '@nestjs/common';
import { SECOND } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { AppError } from '../../platform/errors.js';
import { ActionLimits } from '../../platform/rate-limits/action-limits.js';
import type { GameReference } from '../games/game-arguments.js';
import { OwnershipService } from '../games/ownership.service.js';
import type { Owner } from '../games/ownership.service.js';
import { assertImageBytes } from './image-bytes.js';
import { ImageQueueService } from './image-queue.service.js';
import { ImagesService } from './images.service.js';

@Injectable()
export class UploadsService {
  constructor(
    private readonly settings: Settings,
    private readonly limits: ActionLimits,
    private readonly ownership: OwnershipService,
    private readonly images: ImagesService,
    private readonly queue: ImageQueueService,
  ) {}

  /** Gives the Game's image once this one is rendered, which is another if a later upload has won. */
  async upload(owner: Owner, reference: GameReference, bytes: Buffer) {
    const { id: gameId } = await this.ownership.changeable(owner, reference);
    assertImageBytes(bytes, this.settings.LIMIT_IMAGE_BYTES);
    await this.limits.use(
      { subject: 'Image upload', limit: 'LIMIT_IMAGE_UPLOADS_PER_HOUR', window: 'hour' },
      owner.accountId,
    );
    const id = await this.images.add({ gameId, source: 'upload', stagedVersionId: null }, bytes);
    await this.queue.add(id);
    await this.rendered(id);
    return { gameId, ...this.images.describe(await this.images.current(gameId)) };
  }

  /** Watches the row and not the job, so that it makes no difference which job does the work. */
  private async rendered(id: string): Promise<void> {
    const seconds = this.settings.LIMIT_IMAGE_WAIT_SECONDS;
    const timeout = AbortSignal.timeout(seconds * SECOND);
    while (!timeout.aborted) {
      const completion = this.queue.nextCompletion();
      const image = await this.images.find(id);
      if (image?.problem) {
        throw new AppError('validation_error', `${image.problem} The Game's image is unchanged.`);
      }
      if (image?.state !== 'waiting') return;
      await completion;
    }
    throw new AppError(
      'internal',
      `The image is queued, but no worker finished it within ${seconds} s. Do not send it again: get_game shows it once a worker has run. The server's operator starts one with \`miradock worker\`.`,
      { queued: true },
    );
  }
}
