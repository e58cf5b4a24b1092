import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Injectable } from '@nestjs/common';
import { Settings } from '../../../platform/config/settings.js';
import { packageFile } from '../../../platform/package.js';
import { mediaTypeOf } from '../files/file-types.js';
import { contentSecurityPolicy } from './content-security-policy.js';
import type { Place } from './content-security-policy.js';
import { injectScript, oneLineScript } from './inject-script.js';
import { baseElement, withCorsScripts, withRootedUrls } from './link-files.js';
import type { FileLinks } from './link-files.js';

/** What a browser can run as a document or a worker. Those take their policy from their own response. */
const CAN_RUN = /javascript|html|xml/;

/** Turns a version's stored HTML into the document that runs in the frame, and gives its files their headers. */
@Injectable()
export class GameDocuments {
  readonly indexedDbScript = readFileSync(packageFile('dist/browser/indexed-db.js'));
  private readonly runtime = oneLineScript(
    readFileSync(packageFile('dist/browser/game-runtime.js'), 'utf8'),
  );
  private readonly fingerprint: string;

  constructor(private readonly settings: Settings) {
    const { GAME_CDN_HOSTS, GAMES_DOMAIN, PUBLIC_URL } = settings;
    const policyInputs = JSON.stringify([GAME_CDN_HOSTS, GAMES_DOMAIN, PUBLIC_URL]);
    this.fingerprint = createHash('sha256').update(this.runtime).update(policyInputs).digest('hex');
  }

  render(html: Buffer, links?: FileLinks): Buffer {
    if (!links) return injectScript(html, this.runtime);
    return injectScript(
      withRootedUrls(this.settings.GAMES_DOMAIN ? html : withCorsScripts(html), links),
      Buffer.concat([baseElement(links), this.runtime]),
    );
  }

  /** Names all that `render` depends on. It needs no HTML, so answering 304 reads none. */
  tagOf(pageHash: string, links?: FileLinks): string {
    const inputs = JSON.stringify([this.fingerprint, pageHash, links?.root, links?.pagePath]);
    return createHash('sha256').update(inputs).digest('base64url').slice(0, 27);
  }

  headers(place: Place, hasFiles: boolean): Record<string, string> {
    return {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': contentSecurityPolicy(
        this.settings.GAME_CDN_HOSTS,
        place,
        hasFiles,
      ),
      // The browser caches the document but revalidates it each time, so access is checked on every
      // load.
      'cache-control': 'private, no-cache',
      vary: 'Sec-Fetch-Dest, Accept-Encoding',
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
      'x-dns-prefetch-control': 'off',
      'x-robots-tag': 'noindex',
    };
  }

  /** Every file has a sandbox, so that none can ever be a page of the site's own origin. */
  fileHeaders(path: string, place: Place): Record<string, string> {
    const { type, encoding } = mediaTypeOf(path);
    return {
      'content-type': type,
      ...(encoding && { 'content-encoding': encoding }),
      'content-security-policy': CAN_RUN.test(type)
        ? contentSecurityPolicy(this.settings.GAME_CDN_HOSTS, place, true)
        : "sandbox; default-src 'none'",
      // When a stylesheet asks for `/font.woff2`, the referrer says which version is meant.
      'referrer-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
      ...(!place.ownOrigin && OPEN_TO_OPAQUE_ORIGINS),
    };
  }
}

/** To a frame with an opaque origin, its own files are another origin's. The URL alone grants access. */
export const OPEN_TO_OPAQUE_ORIGINS = {
  'access-control-allow-origin': '*',
  'timing-allow-origin': '*',
};
