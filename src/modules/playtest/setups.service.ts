import { Injectable } from '@nestjs/common';
import type { PlaytestSetup } from '../../browser/playtest-protocol.js';
import { Settings } from '../../platform/config/settings.js';
import { AchievementsService } from '../achievements/achievements.service.js';
import type { Game } from '../games/game.entity.js';
import { BoardsService } from '../leaderboards/boards.service.js';
import { toOffer } from '../store/skus/offer.js';
import { SkusService } from '../store/skus/skus.service.js';
import { setupWithoutGame } from './playtest-setup.js';

@Injectable()
export class SetupsService {
  constructor(
    private readonly settings: Settings,
    private readonly boards: BoardsService,
    private readonly skus: SkusService,
    private readonly achievements: AchievementsService,
  ) {}

  async of(game: Game | undefined): Promise<PlaytestSetup> {
    const setup = setupWithoutGame(this.settings);
    if (!game) return setup;
    const { id, minPlayers, maxPlayers } = game;
    const offers = (await this.skus.active(id)).map(toOffer);
    const [boards, achievements] = [
      await this.boards.list(id),
      await this.achievements.definitionsOf(id),
    ];
    return { ...setup, boards, achievements, offers, minPlayers, maxPlayers };
  }
}
