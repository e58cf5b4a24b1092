import { Injectable } from '@nestjs/common';
import type { AccountActor } from '../../platform/actor.js';
import { readPage } from '../../platform/paging.js';
import type { GameReference } from '../games/game-arguments.js';
import type { Game } from '../games/game.entity.js';
import { PolicyService } from '../policy/policy.service.js';
import { OpenMatchesReadModel } from './open-matches.read-model.js';
import { ReleaseLogReadModel } from './release-log.read-model.js';
import { StagedChangesService } from './staged-changes.service.js';
import type { Version } from './version.entity.js';
import { VersionErrors } from './versions.errors.js';
import { VersionsService } from './versions.service.js';

const RELEASES_PER_PAGE = 20;

/** What a Creator can do with a Game's versions, past and present. */
@Injectable()
export class HistoryService {
  constructor(
    private readonly policy: PolicyService,
    private readonly versions: VersionsService,
    private readonly stagedChanges: StagedChangesService,
    private readonly log: ReleaseLogReadModel,
    private readonly openMatches: OpenMatchesReadModel,
  ) {}

  async list(actor: AccountActor, reference: GameReference, page: number, releasePage: number) {
    const { game } = await this.policy.authorize(actor, 'read', reference);
    return {
      game,
      versions: await readPage(page, (slice) => this.versions.list(game.id, slice)),
      releases: await readPage(
        releasePage,
        (slice) => this.log.list(game.id, slice),
        RELEASES_PER_PAGE,
      ),
    };
  }

  /** `which` is `live`, `staged` or a version's id. */
  async read(actor: AccountActor, reference: GameReference, which: string) {
    const { game } = await this.policy.authorize(actor, 'read', reference);
    const version = await this.pick(game, which);
    if (!version) throw VersionErrors.unknownVersion();
    return { game, version };
  }

  /** Stores nothing new, so it works for an account that is out of storage or budget. */
  restore(actor: AccountActor, reference: GameReference, versionId: string) {
    return this.policy.change(actor, 'edit', reference, async (game) => {
      const version = await this.archived(game, versionId, 'restored');
      return { game, staged: await this.stagedChanges.restore(version) };
    });
  }

  /** For the owner alone, so that they can undo whatever an editor releases. */
  delete(actor: AccountActor, reference: GameReference, versionId: string) {
    return this.policy.change(actor, 'manage', reference, async (game) => {
      const version = await this.archived(game, versionId, 'deleted');
      if (await this.openMatches.existFor(version)) throw VersionErrors.hasOpenMatches();
      return { game, freedBytes: await this.versions.delete(version) };
    });
  }

  private async pick({ id }: Game, which: string): Promise<Version | null> {
    if (which === 'live') return this.versions.live(id);
    if (which !== 'staged') return this.versions.find(id, which);
    const staged = await this.stagedChanges.find(id);
    if (staged) return staged.version ?? this.versions.live(id);
    throw VersionErrors.noStagedVersion();
  }

  private async archived(game: Game, versionId: string, action: string): Promise<Version> {
    const version = await this.versions.find(game.id, versionId);
    if (!version) throw VersionErrors.unknownVersion();
    if (version.state === 'archived') return version;
    throw VersionErrors.notArchived({ state: version.state, action });
  }
}
