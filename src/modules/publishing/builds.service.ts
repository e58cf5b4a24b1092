import { Injectable } from '@nestjs/common';
import { BlobStore } from '../../platform/blobs/blob-store.js';
import { CompressionQueue } from '../../platform/blobs/compression-queue.js';
import { contentOf } from '../../platform/blobs/content.js';
import { Settings } from '../../platform/config/settings.js';
import { assertFits } from '../game-sdk/files/build-limits.js';
import { isWorthCompressing } from '../game-sdk/files/file-types.js';
import { totalSize } from '../game-sdk/files/game-build.js';
import type { GameBuild } from '../game-sdk/files/game-build.js';
import { ValidHtmlService } from '../game-sdk/valid-html.service.js';
import type { KnownOfGame } from '../game-sdk/valid-html.service.js';
import type { ValidationReport } from '../game-sdk/validation/report.js';
import { FilesService } from '../versions/files/files.service.js';
import type { NewVersion } from '../versions/versions.service.js';
import { StorageQuotaService } from './storage-quota.service.js';

export interface Destination extends KnownOfGame {
  ownerId: string;
  /** Undefined for a new Game. */
  gameId?: string;
  maxPageBytes?: number;
}

/** Does the slow part of a write, which needs no lock: it validates a build, and stores its bytes. */
@Injectable()
export class BuildsService {
  constructor(
    private readonly settings: Settings,
    private readonly validHtml: ValidHtmlService,
    private readonly storage: StorageQuotaService,
    private readonly files: FilesService,
    private readonly blobs: BlobStore,
    private readonly compression: CompressionQueue,
  ) {}

  /** `write` adds the version's rows. If anything is refused, no bytes stay stored. */
  async store<Result>(
    build: GameBuild,
    { ownerId, gameId, maxPageBytes, ...known }: Destination,
    write: (content: NewVersion, validation: ValidationReport) => Promise<Result>,
  ): Promise<Result> {
    const { html, files, pagePath, isUpload } = build;
    if (files.length > 0) {
      assertFits(files.length + 1, totalSize(files) + Buffer.byteLength(html), this.settings);
      const held = new Set(gameId && (await this.files.heldBy(gameId)).map(({ hash }) => hash));
      const added = new Map(
        files.filter(({ hash }) => !held.has(hash)).map((file) => [file.hash, file]),
      );
      await this.storage.assertMayFit(ownerId, totalSize([...added.values()]));
    }
    const { sanitized, report, rules } = await this.validHtml.require(build, maxPageBytes, known);
    const page = contentOf(sanitized);
    const result = await this.blobs.store([page, ...files], () =>
      write({ page, pagePath, files, isUpload, rules }, report),
    );
    await this.compression.add(files.filter(isWorthCompressing).map(({ hash }) => hash));
    return result;
  }
}
