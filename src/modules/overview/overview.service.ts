import { Injectable } from '@nestjs/common';
import type { Caller } from '../../mcp/caller.js';
import type { GameReference } from '../games/game-arguments.js';
import { OwnershipService } from '../games/ownership.service.js';
import { GameLinksService } from '../plays/game-links.service.js';
import { StagedChangesService } from '../versions/staged-changes.service.js';
import { VersionsService } from '../versions/versions.service.js';
import type { GameOverview } from './game-overview.js';

/** Fields of the contract whose features this server does not have. */
const EMPTY_FIELDS = {
  imageSource: null,
  imageUrl: null,
  thumbnailUrl: null,
  leaderboards: [],
  skus: [],
  monetization: { donations: false, shop: false, economyEnabled: false },
  memberCount: 0,
  review: null,
};

@Injectable()
export class OverviewService {
  constructor(
    private readonly ownership: OwnershipService,
    private readonly versions: VersionsService,
    private readonly stagedChanges: StagedChangesService,
    private readonly links: GameLinksService,
  ) {}

  async describe(caller: Caller, reference: GameReference): Promise<GameOverview> {
    const game = await this.ownership.readable(caller.accountId, reference);
    const [live, versionCount, staged] = await Promise.all([
      this.versions.live(game.id),
      this.versions.count(game.id),
      this.stagedChanges.find(game.id),
    ]);
    return {
      gameId: game.id,
      slug: game.slug,
      title: game.title,
      description: game.description,
      genreTags: game.genreTags,
      status: game.status,
      coverImageUrl: game.coverImageUrl,
      orientation: game.orientation,
      minPlayers: game.minPlayers,
      maxPlayers: game.maxPlayers,
      accessMode: game.accessMode,
      sdkVersion: live.sdkVersion,
      currentVersionId: live.id,
      versionCount,
      ...this.links.forLive(game, live.id, caller),
      staged: staged && this.links.forStaged(game, staged, live.id, caller),
      ...EMPTY_FIELDS,
    };
  }
}
