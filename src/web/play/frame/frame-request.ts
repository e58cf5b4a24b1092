import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Place } from '../../../modules/game-sdk/document/content-security-policy.js';
import {
  framePath,
  gameHostOf,
  isLocalDomain,
  readFolderName,
} from '../../../modules/game-sdk/document/game-hosts.js';
import type { Viewer } from '../../../modules/plays/access/frame-urls.service.js';
import { PolicyErrors } from '../../../modules/policy/policy.errors.js';
import type { Settings } from '../../../platform/config/settings.js';

const PLAIN_HOST = /^[\w.-]+(:\d+)?$/;

/** The server may also be reached by another name than `PUBLIC_URL`'s, such as its address from a phone. */
export function siteOriginsOf(
  { protocol, host }: FastifyRequest,
  { PUBLIC_URL }: Settings,
): string[] {
  return [...new Set([PUBLIC_URL, ...(PLAIN_HOST.test(host) ? [`${protocol}://${host}`] : [])])];
}

/** A request for something in a Game's folder, on the Game's own host or on the site's. */
export class FrameRequest {
  readonly gameId: string;
  readonly isEmbedded: boolean;
  readonly place: Place;
  /** Undefined on the site's own host, which serves previews and live play alike. */
  private readonly isPreviewHost: boolean | undefined;

  constructor(
    folderName: string,
    readonly reply: FastifyReply,
    settings: Settings,
  ) {
    const { request } = reply;
    const own = gameHostOf(request.headers, settings);
    const { gameId, isEmbedded } = readFolderName(folderName);
    const folder = framePath(encodeURIComponent(gameId), isEmbedded);
    this.gameId = gameId;
    this.isEmbedded = isEmbedded;
    this.isPreviewHost = own?.isPreview;
    if (!own) {
      this.place = {
        folders: siteOriginsOf(request, settings).map((origin) => origin + folder),
        isEmbedded,
      };
      return;
    }
    const scheme = settings.PUBLIC_URL.startsWith('https') ? 'https' : 'http';
    const local = isLocalDomain(settings)
      ? [`${scheme}://localhost:*`, `${scheme}://127.0.0.1:*`]
      : [];
    this.place = {
      folders: PLAIN_HOST.test(own.host) ? [`${scheme}://${own.host}${folder}`] : [],
      ownOrigin: { ancestors: [settings.PUBLIC_URL, ...local] },
      isEmbedded,
    };
  }

  get headers() {
    return this.reply.request.headers;
  }

  /** Browsers omit `Sec-Fetch-Dest` over plain HTTP. */
  get isNavigation(): boolean {
    const { 'sec-fetch-dest': destination, accept } = this.headers;
    return destination ? destination === 'iframe' : accept?.includes('text/html') === true;
  }

  /**
   * A preview must not touch what the browser has stored for live play, nor the reverse. And only
   * what was made for an embed may be served where any site can frame it.
   */
  assertHostSuits({ preview, isEmbedded }: Viewer): void {
    if (this.isPreviewHost === !preview || this.isEmbedded !== !!isEmbedded)
      throw PolicyErrors.noSuchGame();
  }
}
