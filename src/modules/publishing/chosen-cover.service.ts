import { Injectable } from '@nestjs/common';
import type { Game, GameMetadata } from '../games/game.entity.js';
import { ImagesService } from '../images/images.service.js';
import { StagedChangesService } from '../versions/staged-changes.service.js';

/** Knows whether a Creator has chosen a Game's cover, in which case no snapshot would ever show. */
@Injectable()
export class ChosenCoverService {
  constructor(
    private readonly images: ImagesService,
    private readonly stagedChanges: StagedChangesService,
  ) {}

  /** `change` is the metadata that is about to be written. A staged cover URL counts too. */
  async exists(game: Game, change: Partial<GameMetadata> = {}): Promise<boolean> {
    if ({ ...game, ...change }.coverImageUrl) return true;
    if (await this.images.hasUpload(game.id)) return true;
    return Boolean((await this.stagedChanges.find(game.id))?.metadata.coverImageUrl);
  }
}
