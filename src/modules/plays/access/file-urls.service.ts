import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Clock, SECOND } from '../../../platform/clock.js';
import { Signer } from '../../../platform/signer.js';
import type { Purpose } from '../../../platform/signer.js';
import { framePath } from '../../game-sdk/document/game-hosts.js';
import type { FileEntry } from '../../game-sdk/files/game-build.js';
import { PolicyErrors } from '../../policy/policy.errors.js';
import { OnAccessChange } from '../../policy/policy.events.js';
import { FrameUrlsService } from './frame-urls.service.js';
import type { Viewer } from './frame-urls.service.js';
import { PLAY_LIFE } from './play.js';

/** What a URL's token lets its viewer read: a set of files by their paths, or one content. */
export type FileGrant = Viewer & { gameId: string } & ({ fileSet: string } | { hash: string });

const FILES: Purpose<FileGrant> = { name: 'game files' };
const NEVER = new Date('9999-01-01');

export const isPublic = ({ preview, playerId }: Viewer) => !preview && !playerId;

/** Makes and reads the URLs of a Game's files. What one of them returns never changes. */
@Injectable()
export class FileUrlsService {
  /** Public URLs that were just admitted. A change of access empties it, and the TTL covers a lost event. */
  private readonly admitted = new LRUCache<string, Promise<FileGrant>>({ max: 5000, ttl: SECOND });

  constructor(
    private readonly clock: Clock,
    private readonly signer: Signer,
    private readonly frameUrls: FrameUrlsService,
  ) {}

  /** The folder that a page's relative URLs lead to. An open play keeps it through a release. */
  rootOf(gameId: string, fileSet: string, viewer: Viewer): string {
    return this.folderFor({ ...this.viewerIn(viewer), gameId, fileSet }, viewer);
  }

  /** A URL that names the content and not the version, so that browsers keep it across releases. */
  contentUrlOf({ gameId, ...viewer }: FileGrant, { hash }: FileEntry, name: string): string {
    return (
      this.folderFor({ ...this.viewerIn(viewer), gameId, hash }, viewer) + encodeURIComponent(name)
    );
  }

  /** `token` is a path's first part after the Game's folder, without its `~`. */
  grantIn(gameId: string, token: string): FileGrant {
    const grant = this.signer.verify(FILES, token);
    if (grant?.gameId === gameId) return grant;
    throw PolicyErrors.noSuchGame();
  }

  /** Like `grantIn`, and throws unless the viewer may play now. A crowd on a public Game shares one check. */
  admit(gameId: string, token: string): Promise<FileGrant> {
    const key = `${gameId} ${token}`;
    const known = this.admitted.get(key);
    if (known) return known;
    const grant = this.grantIn(gameId, token);
    const check = this.frameUrls.admit(gameId, grant).then(() => grant);
    if (isPublic(grant)) {
      this.admitted.set(key, check);
      check.catch(() => this.admitted.delete(key));
    }
    return check;
  }

  @OnAccessChange()
  forgetAdmissions(): void {
    this.admitted.clear();
  }

  private folderFor(grant: FileGrant, viewer: Viewer): string {
    return `${framePath(grant.gameId, grant.isEmbedded)}~${this.signer.sign(FILES, grant, this.expiryFor(viewer))}/`;
  }

  private viewerIn({ preview, playerId, credentialId, until, isEmbedded }: Viewer): Viewer {
    return { preview: preview ?? undefined, playerId, credentialId, until, isEmbedded };
  }

  /** A private URL outlasts any play, and stays the same for a week, so that the browser's cache serves it. */
  private expiryFor(viewer: Viewer): Date {
    if (isPublic(viewer)) return NEVER;
    return new Date(
      viewer.until ?? (Math.floor(this.clock.now().getTime() / PLAY_LIFE) + 2) * PLAY_LIFE,
    );
  }
}
