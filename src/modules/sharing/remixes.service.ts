import { Injectable } from '@nestjs/common';
import type { AccountActor } from '../../platform/actor.js';
import { Database } from '../../platform/database/database.js';
import { AchievementsService } from '../achievements/achievements.service.js';
import type { GameReference } from '../games/game-arguments.js';
import type { Game } from '../games/game.entity.js';
import { BoardsService } from '../leaderboards/boards.service.js';
import { PolicyService } from '../policy/policy.service.js';
import type { Outcome } from '../publishing/outcome.js';
import { PublishingService } from '../publishing/publishing.service.js';
import { SkusService } from '../store/skus/skus.service.js';
import { FilesService } from '../versions/files/files.service.js';
import { VersionsService } from '../versions/versions.service.js';
import { creditsFor } from './credits.js';
import { RemixCredit } from './remix-credit.entity.js';

const SKUS_LEFT_OUT =
  'The original sells things, and its SKUs were not copied. Define your own with set_game_skus, or take the store calls out.';

/** Copies a Game's live version and definitions into a new draft. */
@Injectable()
export class RemixesService {
  constructor(
    private readonly database: Database,
    private readonly policy: PolicyService,
    private readonly versions: VersionsService,
    private readonly files: FilesService,
    private readonly publishing: PublishingService,
    private readonly boards: BoardsService,
    private readonly achievements: AchievementsService,
    private readonly skus: SkusService,
  ) {}

  async remix(
    actor: AccountActor,
    reference: GameReference,
    names: { title?: string; slug?: string },
  ): Promise<Outcome> {
    const { game: original } = await this.policy.authorize(actor, 'remix', reference);
    const build = await this.files.buildOf(await this.versions.live(original.id));
    const { description, genreTags, orientation, minPlayers, maxPlayers } = original;
    const metadata = { description, genreTags, orientation, minPlayers, maxPlayers };
    const fields = { ...metadata, title: names.title ?? original.title, slug: names.slug };
    const warnings = (await this.skus.active(original.id)).length > 0 ? [SKUS_LEFT_OUT] : [];
    const outcome = await this.publishing.create(actor, fields, build, {
      // Validating takes a while, and the owner may have withdrawn their permission since.
      precondition: () => this.policy.authorize(actor, 'remix', { gameId: original.id }),
      furnish: (remix) => this.furnish(actor, remix, original),
    });
    return { ...outcome, warnings: [...outcome.warnings, ...warnings] };
  }

  private async furnish(actor: AccountActor, { id: gameId }: Game, original: Game): Promise<void> {
    await this.boards.replace(actor, { gameId }, await this.boards.list(original.id));
    await this.achievements.copyDefinitions(original.id, gameId);
    const stored = this.database.repository(RemixCredit);
    const credits = creditsFor(
      actor.accountId,
      { originalId: original.id, creatorId: original.ownerId, title: original.title },
      await stored.find({ where: { gameId: original.id }, order: { position: 'ASC' } }),
    );
    await stored.insert(credits.map((credit, position) => ({ ...credit, gameId, position })));
  }
}
