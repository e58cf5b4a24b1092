import { Injectable } from '@nestjs/common';
import type { PlaytestSetup } from '../../browser/playtest-setup.js';
import { Settings } from '../../platform/config/settings.js';
import type { Game } from '../games/game.entity.js';
import { BoardsService } from '../leaderboards/boards.service.js';
import { toOffer } from '../store/skus/offer.js';
import { SkusService } from '../store/skus/skus.service.js';

@Injectable()
export class SetupsService {
  constructor(
    private readonly settings: Settings,
    private readonly boards: BoardsService,
    private readonly skus: SkusService,
  ) {}

  async of(game: Game | undefined): Promise<PlaytestSetup> {
    return {
      boards: game ? await this.boards.list(game.id) : null,
      offers: game ? (await this.skus.active(game.id)).map(toOffer) : [],
      minPlayers: game?.minPlayers ?? 1,
      maxPlayers: game?.maxPlayers ?? 4,
      saveLimitBytes: this.settings.LIMIT_SAVE_BYTES,
    };
  }
}
