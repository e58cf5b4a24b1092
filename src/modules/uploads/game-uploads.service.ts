import { Injectable } from '@nestjs/common';
import type { AccountActor } from '../../platform/actor.js';
import { BlobStore } from '../../platform/blobs/blob-store.js';
import type { Content } from '../../platform/blobs/content.js';
import { Settings } from '../../platform/config/settings.js';
import { DEFAULT_PAGE_PATH, oneFileBuild } from '../game-sdk/files/game-build.js';
import type { GameBuild } from '../game-sdk/files/game-build.js';
import { PolicyService } from '../policy/policy.service.js';
import { uploadedPage, wholeBuild } from '../publishing/content-change.js';
import type { ContentChange } from '../publishing/content-change.js';
import { EditingService } from '../publishing/editing.service.js';
import type { Outcome } from '../publishing/outcome.js';
import { PublishingService } from '../publishing/publishing.service.js';
import type { Precondition } from '../publishing/publishing.service.js';
import { FilesService } from '../versions/files/files.service.js';
import { pageEntryOf } from '../versions/files/source-reader.js';
import { VersionsService } from '../versions/versions.service.js';
import { arrangeBuild, textOfPage } from './archives/arrange-build.js';
import { withKeptFiles } from './archives/keep-list.js';
import { readZip } from './archives/read-zip.js';
import { kindOf } from './received-file.js';
import type { ReceivedFile } from './received-file.js';
import type { UploadTarget } from './upload-link.entity.js';

/** Turns an uploaded zip, page or single file into a version. */
@Injectable()
export class GameUploadsService {
  constructor(
    private readonly settings: Settings,
    private readonly blobs: BlobStore,
    private readonly policy: PolicyService,
    private readonly versions: VersionsService,
    private readonly files: FilesService,
    private readonly publishing: PublishingService,
    private readonly editing: EditingService,
  ) {}

  async save(
    actor: AccountActor,
    target: UploadTarget,
    file: ReceivedFile,
    precondition?: Precondition,
  ): Promise<Outcome> {
    const write = (change: ContentChange, asNewGame: GameBuild) => {
      if (target.gameId === undefined)
        return this.publishing.create(actor, target, asNewGame, { precondition });
      const { gameId, path, ...update } = target;
      return this.publishing.updateContent(actor, { gameId }, update, change, precondition);
    };
    if (target.gameId !== undefined && target.path !== undefined) {
      const { gameId, path, ...update } = target;
      const change = this.editing.fileChange(path, file, () =>
        textOfPage(file, path, this.settings),
      );
      return this.publishing.updateContent(actor, { gameId }, update, change, precondition);
    }
    if ((await kindOf(file)) !== 'zip') {
      const html = await textOfPage(file, DEFAULT_PAGE_PATH, this.settings);
      return write(uploadedPage(html), { ...oneFileBuild(html), isUpload: true });
    }
    return readZip(file.path, this.settings, async (listed) => {
      const all = await withKeptFiles(listed, () => this.heldBy(actor, target));
      const { build, warnings } = await arrangeBuild(all, this.settings);
      const outcome = await write(wholeBuild(build), build);
      return { ...outcome, uploadWarnings: warnings, warnings: [...warnings, ...outcome.warnings] };
    });
  }

  /** What an upload need not send again: any version's files, and the live and staged pages. */
  async heldBy(actor: AccountActor, { gameId }: UploadTarget): Promise<Content[]> {
    if (gameId === undefined) return [];
    await this.policy.authorize(actor, 'edit', { gameId });
    const current = [await this.versions.live(gameId), await this.versions.current(gameId, true)];
    const held = [...current.map(pageEntryOf), ...(await this.files.heldBy(gameId))];
    return held.map((digest) => this.blobs.contentOf(digest));
  }
}
