import { Injectable } from '@nestjs/common';
import { Clock } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import { assertLocked } from '../../platform/database/transaction.js';
import { assertPlayerRange } from '../games/game-metadata.js';
import { Game } from '../games/game.entity.js';
import type { GameMetadata } from '../games/game.entity.js';
import { StagedChange } from './staged-change.entity.js';
import type { Version } from './version.entity.js';
import { VersionsService } from './versions.service.js';
import type { NewVersion } from './versions.service.js';

export interface Staged extends StagedChange {
  /** Null when only metadata is staged. */
  version: Version | null;
}

export interface NewContent {
  content: NewVersion;
  /** Whether it was made by editing the version that it replaces. */
  isPatch: boolean;
}

const NOTHING_STAGED = {
  version: null,
  metadata: {},
  heldMetadata: {},
  baseMetadata: {},
  baseVersionId: null,
};

const fieldsOf = (
  metadata: Partial<GameMetadata>,
  isWanted: (field: string) => boolean,
): Partial<GameMetadata> =>
  Object.fromEntries(Object.entries(metadata).filter(([field]) => isWanted(field)));

/** What a Creator has prepared for a Game and not yet released. */
@Injectable()
export class StagedChangesService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly versions: VersionsService,
  ) {}

  async find(gameId: string): Promise<Staged | null> {
    const change = await this.changes.findOneBy({ gameId });
    return change && Object.assign(change, { version: await this.versions.findStaged(gameId) });
  }

  /** The Game as a preview of this version has it. Staged metadata goes with the staged version, if there is one. */
  async laidOver(game: Game, versionId: string): Promise<GameMetadata> {
    const staged = await this.find(game.id);
    const isStaged = (staged?.version?.id ?? versionId) === versionId;
    return { ...game, ...(isStaged && staged?.metadata) };
  }

  /** Adds to whatever is staged already. */
  async merge(game: Game, changes: Partial<GameMetadata>, added?: NewContent): Promise<Staged> {
    assertLocked(Game, game.id);
    const earlier = await this.findOrEmpty(game.id);
    const metadata = { ...earlier.metadata, ...changes };
    assertPlayerRange({ ...game, ...metadata });
    // A patch of the staged HTML still lacks every live change that the staged HTML lacked.
    const keepsBase = !added || (added.isPatch && earlier.version !== null);
    if (added) await this.versions.addStaged(game.id, added.content);
    return this.save({
      gameId: game.id,
      metadata,
      heldMetadata: fieldsOf(earlier.heldMetadata, (field) => !(field in changes)),
      baseMetadata: { ...earlier.baseMetadata, ...fieldsOf(game, (field) => field in changes) },
      baseVersionId: keepsBase ? earlier.baseVersionId : (await this.versions.live(game.id)).id,
    });
  }

  /** Stages an archived version by itself. Staged metadata is set aside, so that it is neither released nor lost. */
  async restore(version: Version): Promise<Staged> {
    const { gameId } = version;
    const { metadata, heldMetadata, baseMetadata } = await this.findOrEmpty(gameId);
    await this.versions.restage(version);
    return this.save({
      gameId,
      metadata: {},
      heldMetadata: { ...heldMetadata, ...metadata },
      baseMetadata,
      baseVersionId: (await this.versions.live(gameId)).id,
    });
  }

  /** Call it after a release, with what was staged before. Returns what is still staged. */
  async removeReleased(before: Staged, isMetadataReleased: boolean): Promise<Staged | null> {
    const { gameId, heldMetadata, baseMetadata, baseVersionId } = before;
    assertLocked(Game, gameId);
    const hasHtml = (await this.versions.findStaged(gameId)) !== null;
    if (!isMetadataReleased && hasHtml === (before.version !== null)) return before;
    const unreleased = isMetadataReleased ? {} : before.metadata;
    if (hasHtml) {
      return this.save({ gameId, metadata: unreleased, heldMetadata, baseMetadata, baseVersionId });
    }
    const metadata = { ...heldMetadata, ...unreleased };
    if (Object.keys(metadata).length > 0) {
      return this.save({ gameId, metadata, heldMetadata: {}, baseMetadata, baseVersionId: null });
    }
    await this.changes.delete({ gameId });
    return null;
  }

  async discard(gameId: string): Promise<void> {
    assertLocked(Game, gameId);
    await this.changes.delete({ gameId });
    await this.versions.discardStaged(gameId);
  }

  private async findOrEmpty(gameId: string): Promise<Omit<Staged, 'gameId' | 'updatedAt'>> {
    return (await this.find(gameId)) ?? NOTHING_STAGED;
  }

  private async save(fields: Omit<StagedChange, 'updatedAt'>): Promise<Staged> {
    const change = { ...fields, updatedAt: this.clock.now() };
    await this.changes.upsert({ ...change }, ['gameId']);
    return { ...change, version: await this.versions.findStaged(change.gameId) };
  }

  private get changes() {
    return this.database.repository(StagedChange);
  }
}
