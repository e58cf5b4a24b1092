import { Injectable } from '@nestjs/common';
import { Settings } from '../../platform/config/settings.js';
import type { Account } from '../accounts/account.entity.js';
import { AccountsService } from '../accounts/accounts.service.js';
import { GamesService } from '../games/games.service.js';
import { VersionsService } from '../versions/versions.service.js';
import { PublishingErrors } from './publishing.errors.js';
import { SandboxRulesService } from './sandbox-rules.service.js';
import { StorageUsageReadModel } from './storage-usage.read-model.js';
import type { StorageUsage } from './storage-usage.read-model.js';

/** Keeps an account's stored pages and files within its quota. */
@Injectable()
export class StorageQuotaService {
  constructor(
    private readonly settings: Settings,
    private readonly accounts: AccountsService,
    private readonly games: GamesService,
    private readonly versions: VersionsService,
    private readonly storage: StorageUsageReadModel,
    private readonly sandboxRules: SandboxRulesService,
  ) {}

  /**
   * Runs after a write, under the account's lock. It deletes archived versions that were never live,
   * oldest first, until the account fits, and returns how many. If that is not enough it throws,
   * which undoes the write and the deletions. With `onlyIn`, it deletes from that Game alone.
   */
  async makeRoom(owner: Account, onlyIn?: string): Promise<number> {
    const usage = await this.storage.of(owner.id);
    if (!this.refusalOf(owner, usage)) return 0;
    let dropped = 0;
    for (const version of await this.storage.neverLiveOf(owner.id)) {
      if (onlyIn && version.gameId !== onlyIn) continue;
      // Only the holder of the account's lock takes a second Game's, so this cannot deadlock.
      await this.games.lock({ id: version.gameId });
      const isDropped = await this.versions.deleteIfNeverLive(version);
      if (isDropped) dropped++;
      // One that was not dropped has changed meanwhile, and what files free depends on who shares them.
      const less = { versions: usage.versions - 1, bytes: usage.bytes - version.byteSize };
      Object.assign(
        usage,
        isDropped && version.fileCount === 0 ? less : await this.storage.of(owner.id),
      );
      if (!this.refusalOf(owner, usage)) break;
    }
    const refusal = this.refusalOf(owner, usage);
    if (refusal) throw refusal;
    return dropped;
  }

  /** Refuses files that could not fit even after `makeRoom`, before the work of storing them. */
  async assertMayFit(ownerId: string, addedBytes: number): Promise<void> {
    const owner = await this.accounts.findById(ownerId);
    const usage = await this.storage.of(ownerId);
    const droppable = (await this.storage.neverLiveOf(ownerId)).reduce(
      (sum, { byteSize, fileBytes }) => sum + byteSize + fileBytes,
      0,
    );
    // A staged version that this write displaces can be dropped too, and only the write knows of it.
    const kept = Math.max(0, usage.bytes - droppable - usage.stagedBytes);
    const least = {
      games: 0,
      versions: 0,
      listedFiles: 0,
      stagedBytes: 0,
      bytes: kept + addedBytes,
    };
    const refusal = owner && this.refusalOf(owner, least);
    if (refusal) throw refusal;
  }

  async usageOf(ownerId: string, isSandbox: boolean): Promise<{ used: number; limit: number }> {
    const { LIMIT_STORAGE_BYTES, LIMIT_SANDBOX_BYTES } = this.settings;
    const limit = Math.min(LIMIT_STORAGE_BYTES, isSandbox ? LIMIT_SANDBOX_BYTES : Infinity);
    return { used: (await this.storage.of(ownerId)).bytes, limit };
  }

  private refusalOf({ isSandbox }: Account, usage: StorageUsage) {
    const { LIMIT_STORAGE_BYTES: limit, PUBLIC_URL: publicUrl } = this.settings;
    const sandboxRefusal = isSandbox ? this.sandboxRules.refusalOf(usage) : undefined;
    const { LIMIT_STORED_FILES: mostFiles } = this.settings;
    if (usage.listedFiles > mostFiles)
      return PublishingErrors.tooManyStoredFiles({ limit: mostFiles });
    if (sandboxRefusal || usage.bytes <= limit) return sandboxRefusal;
    return PublishingErrors.storageFull({ needed: usage.bytes, limit, publicUrl });
  }
}
