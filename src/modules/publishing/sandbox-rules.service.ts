import { Injectable } from '@nestjs/common';
import { claimFirst, howToClaim } from '../../mcp/caller.js';
import { Settings } from '../../platform/config/settings.js';
import { AppError } from '../../platform/errors.js';
import { formatBytes } from '../../platform/text.js';
import type { GameStatus } from '../games/game.entity.js';
import type { Owner } from '../games/ownership.service.js';
import type { Usage } from '../versions/versions.service.js';

/** What an unclaimed sandbox may not do. */
@Injectable()
export class SandboxRulesService {
  constructor(private readonly settings: Settings) {}

  assertMayUse(status: GameStatus | undefined, { kind }: Owner): void {
    if (kind === 'sandbox' && status !== undefined && status !== 'draft') {
      throw claimFirst('Anything but a draft', this.settings);
    }
  }

  assertFits({ games, versions, bytes }: Usage): void {
    const { LIMIT_SANDBOX_GAMES, LIMIT_SANDBOX_VERSIONS, LIMIT_SANDBOX_BYTES } = this.settings;
    const passed =
      (games > LIMIT_SANDBOX_GAMES && `${LIMIT_SANDBOX_GAMES} Games`) ||
      (versions > LIMIT_SANDBOX_VERSIONS && `${LIMIT_SANDBOX_VERSIONS} versions of HTML`) ||
      (bytes > LIMIT_SANDBOX_BYTES && `${formatBytes(LIMIT_SANDBOX_BYTES)} of HTML`);
    if (!passed) return;
    throw new AppError(
      'validation_error',
      `An unclaimed sandbox holds at most ${passed}, so nothing was saved. ${howToClaim(this.settings)}`,
      { claim_url: this.settings.claimUrl },
    );
  }
}
