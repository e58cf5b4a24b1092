import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { In, IsNull, MoreThan, Not } from 'typeorm';
import { Batcher } from '../../platform/batcher.js';
import type { Digest } from '../../platform/blobs/content.js';
import { Clock } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import { assertLocked } from '../../platform/database/transaction.js';
import { EventBus } from '../../platform/events/event-bus.js';
import type { Slice } from '../../platform/paging.js';
import { totalSize } from '../game-sdk/files/game-build.js';
import type { FileEntry } from '../game-sdk/files/game-build.js';
import { SDK_VERSION } from '../game-sdk/sdk-members.js';
import { Game } from '../games/game.entity.js';
import { GamesService } from '../games/games.service.js';
import { FilesService } from './files/files.service.js';
import { ReleaseLogService } from './release-log.service.js';
import type { ReleaseCause } from './release-log.service.js';
import { Version } from './version.entity.js';
import { VersionReleased } from './versions.events.js';

/** What a new version holds. Its bytes must be in the blob store already. */
export interface NewVersion extends Pick<Version, 'pagePath' | 'isUpload' | 'rules'> {
  page: Digest;
  files: FileEntry[];
  hidesIndexedDb?: boolean;
}

/** Stores each Game's live, staged and archived versions. */
@Injectable()
export class VersionsService {
  private readonly forPlay = new Batcher(this.findEach.bind(this));

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly events: EventBus,
    private readonly log: ReleaseLogService,
    private readonly files: FilesService,
    private readonly games: GamesService,
  ) {}

  /** Archives the live version that it replaces. */
  async addLive(gameId: string, content: NewVersion, cause: ReleaseCause): Promise<void> {
    await this.replaceLive(gameId, cause, () => this.insert(gameId, 'live', content));
  }

  /** Archives the staged version that it displaces. */
  async addStaged(gameId: string, content: NewVersion): Promise<void> {
    assertLocked(Game, gameId);
    await this.archive(gameId, 'staged');
    await this.insert(gameId, 'staged', content);
  }

  /** Makes a staged or archived version live, and archives the one that it replaces. */
  async makeLive({ id, gameId }: Version, cause: ReleaseCause): Promise<void> {
    await this.replaceLive(gameId, cause, async () => {
      await this.versions.update(id, { state: 'live' });
      return id;
    });
  }

  /** The ids of the versions that making this one live would roll back. Empty if that is no rollback. */
  async withdrawnBy({ gameId, liveOrder }: Version): Promise<string[]> {
    if (liveOrder === null) return [];
    const later = await this.versions.findBy({ gameId, liveOrder: MoreThan(liveOrder) });
    return later.some(({ state }) => state === 'live') ? later.map(({ id }) => id) : [];
  }

  /** Deletes the staged version, unless it came from the archive. Then it goes back there. */
  async discardStaged(gameId: string): Promise<void> {
    assertLocked(Game, gameId);
    const staged = await this.findStaged(gameId);
    if (staged && !staged.isRestored) await this.delete(staged);
    else await this.archive(gameId, 'staged');
  }

  /** Archives the staged version that it displaces. */
  async restage({ id, gameId }: Version): Promise<void> {
    assertLocked(Game, gameId);
    await this.archive(gameId, 'staged');
    await this.versions.update(id, { state: 'staged', isRestored: true });
  }

  /** Returns how many bytes of storage that frees. Files that another version has stay. */
  async delete(version: Version): Promise<number> {
    assertLocked(Game, version.gameId);
    await this.versions.delete(version.id);
    return version.byteSize + (await this.files.deleteSetIfUnused(version));
  }

  /** Returns false, and deletes nothing, unless the version is archived and has never been live. */
  async deleteIfNeverLive({ id, gameId }: Pick<Version, 'id' | 'gameId'>): Promise<boolean> {
    assertLocked(Game, gameId);
    const version = await this.versions.findOneBy({ id, state: 'archived', liveOrder: IsNull() });
    if (version) await this.delete(version);
    return version !== null;
  }

  /** The staged one, the live one, and then the newest first. */
  list(gameId: string, slice: Slice): Promise<Version[]> {
    const order = { state: 'DESC', createdAt: 'DESC', id: 'ASC' } as const;
    return this.versions.find({ where: { gameId }, order, ...slice });
  }

  /** Every Game has one, from the transaction that creates it. */
  live(gameId: string): Promise<Version> {
    return this.versions.findOneByOrFail({ gameId, state: 'live' });
  }

  findStaged(gameId: string): Promise<Version | null> {
    return this.versions.findOneBy({ gameId, state: 'staged' });
  }

  find(gameId: string, id: string): Promise<Version | null> {
    return this.versions.findOneBy({ gameId, id });
  }

  /** The live version, or the staged one if that is wanted and there is one. */
  current(gameId: string, staged: boolean): Promise<Version> {
    return this.versions.findOneOrFail({
      where: { gameId, state: staged ? Not('archived') : 'live' },
      order: { state: 'DESC' },
    });
  }

  /** For page loads, which come in crowds and share one query. With no id, it finds the live one. */
  findForPlay(gameId: string, id?: string): Promise<Version | undefined> {
    return this.forPlay.load({ gameId, id });
  }

  private async findEach(keys: { gameId: string; id?: string }[]) {
    const found = await this.versions.findBy([
      { id: In(keys.flatMap(({ id }) => id ?? [])) },
      { gameId: In([...new Set(keys.map(({ gameId }) => gameId))]), state: 'live' },
    ]);
    return keys.map(({ gameId, id }) =>
      found.find((one) => one.gameId === gameId && (id ? one.id === id : one.state === 'live')),
    );
  }

  /** Every version goes live through here, so every release is logged. `put` returns the new one's id. */
  private async replaceLive(gameId: string, cause: ReleaseCause, put: () => Promise<string>) {
    assertLocked(Game, gameId);
    const previous = await this.versions.findOneBy({ gameId, state: 'live' });
    if (previous) await this.archive(gameId, 'live');
    if (previous) await this.games.forgetPhoneCheck(gameId);
    const versionId = await put();
    await this.log.record({ gameId, versionId, previousVersionId: previous?.id ?? null }, cause);
    await this.events.emit(VersionReleased, { gameId });
  }

  private async insert(
    gameId: string,
    state: 'live' | 'staged',
    { page, pagePath, files, isUpload, rules, hidesIndexedDb = false }: NewVersion,
  ): Promise<string> {
    const id = randomUUID();
    await this.versions.insert({
      id,
      gameId,
      state,
      pageHash: page.hash,
      byteSize: page.size,
      pagePath,
      fileSet: await this.files.addSet(gameId, files),
      fileCount: files.length,
      fileBytes: totalSize(files),
      isUpload,
      hidesIndexedDb,
      rules,
      sdkVersion: SDK_VERSION,
      isRestored: false,
      createdAt: this.clock.now(),
    });
    return id;
  }

  private async archive(gameId: string, state: 'live' | 'staged'): Promise<void> {
    await this.versions.update({ gameId, state }, { state: 'archived' });
  }

  private get versions() {
    return this.database.repository(Version);
  }
}
