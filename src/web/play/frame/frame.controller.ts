import { posix } from 'node:path';
import { Controller, Get, Options, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { INDEXED_DB_SCRIPT } from '../../../modules/game-sdk/document/content-security-policy.js';
import {
  GameDocuments,
  OPEN_TO_OPAQUE_ORIGINS,
} from '../../../modules/game-sdk/document/game-documents.js';
import { FROM_ROOT, framePath } from '../../../modules/game-sdk/document/game-hosts.js';
import type { FileLinks } from '../../../modules/game-sdk/document/link-files.js';
import { encodePath } from '../../../modules/game-sdk/files/file-paths.js';
import { hasRelativeUrls, isPage } from '../../../modules/game-sdk/files/file-types.js';
import { FileUrlsService, isPublic } from '../../../modules/plays/access/file-urls.service.js';
import {
  FrameUrlsService,
  isPathToken,
  PASS_PARAMETER,
} from '../../../modules/plays/access/frame-urls.service.js';
import { ServedFiles } from '../../../modules/versions/files/served-files.js';
import { Settings } from '../../../platform/config/settings.js';
import { AppError } from '../../../platform/errors.js';
import { Allow } from '../../../platform/http/allow.decorator.js';
import { PageErrors } from '../../page.errors.js';
import { FileSender } from './file-sender.js';
import { FrameRequest } from './frame-request.js';
import { PageSender } from './page-sender.js';
import { RelinkedSender } from './relinked-sender.js';

/** From this size on, keeping a file cached across releases is worth the round trip of a redirect. */
const REDIRECT_BYTES = 128 * 1024;

/** The router drops a closing slash, so `levels/` arrives as `levels`. */
const fileOrFolderPage = (index: FileLinks['index'], path: string) =>
  index.find(path) ?? index.find(`${path}/`);

/**
 * Serves a Game's folder:
 *
 * - `/frame/ID/` is its page, and `/frame/ID/PATH` another page or a route of the first.
 * - `/frame/ID/~TOKEN/PATH` is a file of one version.
 * - `/frame/ID-embed/` has the same for an embed.
 */
@Controller('frame')
export class FrameController {
  constructor(
    private readonly settings: Settings,
    private readonly frameUrls: FrameUrlsService,
    private readonly fileUrls: FileUrlsService,
    private readonly served: ServedFiles,
    private readonly documents: GameDocuments,
    private readonly pages: PageSender,
    private readonly files: FileSender,
    private readonly relinked: RelinkedSender,
  ) {}

  @Get([':gameId', ':gameId/*'])
  @Allow('anyone-alike')
  async serve(@Res() reply: FastifyReply): Promise<void> {
    const { gameId, '*': path = '' } = reply.request.params as { gameId: string; '*'?: string };
    const request = new FrameRequest(gameId, reply, this.settings);
    const { 'sec-fetch-dest': destination, 'service-worker': serviceWorker } = request.headers;
    // A service worker would go on serving a Game after its suspension.
    if (serviceWorker || destination === 'document') throw PageErrors.outsideItsFrame();
    // Without the header, the runtime stops a top-level load itself.
    const isForPage = request.isNavigation || (!destination && (!path || isPathToken(path)));
    if (!isForPage && !path) throw PageErrors.outsideItsFrame();
    if (!isForPage && !request.place.ownOrigin) reply.headers(OPEN_TO_OPAQUE_ORIGINS);
    try {
      await this.route(request, path, isForPage);
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      reply.header('cache-control', 'no-store');
      if (!isForPage || !(destination || path || request.place.ownOrigin || this.passOf(request)))
        throw error;
      this.pages.sendRefusal(request, error);
    }
  }

  /** With an opaque origin, the browser asks first when a Game requests a file with a header of its own. */
  @Options(':gameId/*')
  @Allow('anyone-alike')
  allowHeaders(@Res() reply: FastifyReply): void {
    void reply
      .status(204)
      .headers({
        ...OPEN_TO_OPAQUE_ORIGINS,
        'access-control-allow-headers': '*',
        'access-control-max-age': '3600',
      })
      .send();
  }

  private async route(request: FrameRequest, path: string, isForPage: boolean): Promise<void> {
    const [first = '', ...others] = path.split('/');
    const rest = first === FROM_ROOT ? others.join('/') : path;
    if (path === INDEXED_DB_SCRIPT) {
      const headers = {
        ...this.documents.fileHeaders(path, request.place),
        'cache-control': 'max-age=3600',
      };
      void request.reply.headers(headers).send(this.documents.indexedDbScript);
    } else if (first.startsWith('~') && first !== FROM_ROOT) {
      await this.sendFile(request, first.slice(1), others.join('/'));
    } else if (isForPage) await this.sendPage(request, rest);
    else await this.redirectToFile(request, rest);
  }

  /** A path that names no other page gets the main one, as a Game with routes of its own expects. */
  private async sendPage(request: FrameRequest, path: string): Promise<void> {
    const { gameId } = request;
    const { version, viewer } = await this.frameUrls.open(request, path, this.passOf(request));
    request.assertHostSuits(viewer);
    if (version.fileSet === null) return this.pages.send(request, version);
    const index = await this.served.indexOf(gameId, version.fileSet);
    const other = path ? fileOrFolderPage(index, path) : undefined;
    const page =
      other && isPage(other.path) ? { pageHash: other.hash, pagePath: other.path } : version;
    const root = this.fileUrls.rootOf(gameId, version.fileSet, viewer);
    return this.pages.send(request, page, { root, pagePath: page.pagePath, index });
  }

  private async sendFile(request: FrameRequest, token: string, path: string): Promise<void> {
    const { gameId } = request;
    const grant = await this.fileUrls.admit(gameId, token);
    request.assertHostSuits(grant);
    const caching = isPublic(grant) ? 'public' : 'private';
    if ('hash' in grant) {
      const held = await this.served.held(gameId, grant.hash);
      // The name in this URL is not signed, so it must not be able to make the content a page.
      if (!held || hasRelativeUrls(path)) throw PageErrors.unknownFile({ path });
      return this.files.send(request, { ...held, path }, caching);
    }
    const index = await this.served.indexOf(gameId, grant.fileSet);
    const file = request.isNavigation ? fileOrFolderPage(index, path) : index.find(path);
    if (!file) throw PageErrors.unknownFile({ path });
    if (isPage(file.path) && request.isNavigation) {
      const root = `${framePath(gameId, request.isEmbedded)}~${token}/`;
      return this.pages.send(
        request,
        { pageHash: file.hash },
        { root, pagePath: file.path, index },
      );
    }
    if (await this.relinked.trySend(request, { file, fileSet: grant.fileSet, index }, caching))
      return;
    if (file.size < REDIRECT_BYTES || hasRelativeUrls(file.path))
      return this.files.send(request, file, caching);
    this.files.redirect(
      request,
      this.fileUrls.contentUrlOf(grant, file, posix.basename(file.path)),
      caching,
    );
  }

  /** For a URL that went past the page's base. The file that asked says which version, or else it is the live one. */
  private async redirectToFile(request: FrameRequest, path: string): Promise<void> {
    const { gameId, headers } = request;
    const token = /\/~([\w-]+\.[\w-]+)\//.exec(headers.referer ?? '')?.[1];
    let root =
      token &&
      `${framePath(this.fileUrls.grantIn(gameId, token).gameId, request.isEmbedded)}~${token}/`;
    if (!root) {
      const { version, viewer } = await this.frameUrls.open(request, '');
      request.assertHostSuits(viewer);
      const { fileSet } = version;
      if (!fileSet || !(await this.served.indexOf(gameId, fileSet)).find(path))
        throw PageErrors.unknownFile({ path });
      root = this.fileUrls.rootOf(gameId, fileSet, viewer);
    }
    this.files.redirect(request, root + encodePath(path.toWellFormed()), 'never');
  }

  private passOf({ reply }: FrameRequest): string | undefined {
    const pass = (reply.request.query as Record<string, unknown>)[PASS_PARAMETER];
    return typeof pass === 'string' ? pass : undefined;
  }
}
