import { promisify } from 'node:util';
import { brotliDecompress, gunzip } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { Settings } from '../../../platform/config/settings.js';
import { INDEXED_DB_SCRIPT } from '../../game-sdk/document/content-security-policy.js';
import type { Place } from '../../game-sdk/document/content-security-policy.js';
import { GameDocuments } from '../../game-sdk/document/game-documents.js';
import { withRelativeUrls } from '../../game-sdk/document/link-files.js';
import { FileIndex } from '../../game-sdk/files/file-index.js';
import { isPage, isScript, isStylesheet } from '../../game-sdk/files/file-types.js';
import type { FileEntry } from '../../game-sdk/files/game-build.js';
import { withoutRules } from '../../rules/rules-block.js';
import type { PlaytestTask } from '../playtest-task.js';
import { FILES_ROOT, GAME_FOLDER, ORIGIN, OWN_ORIGIN } from './driver/addresses.js';
import type { GameRequest, GameResponse } from './driver/messages.js';

/** Each file goes to the browser as one message, which must fit the driver's memory. */
export const MAX_FILE_BYTES = 48 * 1024 * 1024;

const DECODE = { br: promisify(brotliDecompress), gzip: promisify(gunzip) };

/** The bytes of what is played. */
export interface GameSource {
  html: Buffer;
  readFile: (hash: string) => Promise<Buffer>;
}

export type Serve = (request: GameRequest) => Promise<GameResponse>;

/** Answers a playtest's browser as the site would, with the same documents and headers. */
@Injectable()
export class GameServer {
  readonly gameUrl: string;
  private readonly place: Place;

  constructor(
    private readonly documents: GameDocuments,
    { GAMES_DOMAIN }: Settings,
  ) {
    this.gameUrl = (GAMES_DOMAIN ? OWN_ORIGIN : ORIGIN) + GAME_FOLDER;
    this.place = {
      folders: [this.gameUrl],
      ...(GAMES_DOMAIN && { ownOrigin: { ancestors: [ORIGIN] } }),
    };
  }

  serving(
    { pagePath = '', files = [], rules }: PlaytestTask,
    { html, readFile }: GameSource,
  ): Serve {
    const index = new FileIndex(files);
    const hasFiles = files.length > 0;
    const page = (bytes: Buffer, path: string) => ({
      status: 200,
      headers: this.documents.headers(this.place, hasFiles),
      body: this.documents.render(
        bytes,
        hasFiles ? { root: FILES_ROOT, pagePath: path, index } : undefined,
      ),
    });
    return async ({ path, isNavigation }) => {
      const file = path ? index.find(path) : undefined;
      if (path === INDEXED_DB_SCRIPT) return this.answer(200, path, this.documents.indexedDbScript);
      if (!isNavigation)
        return file ? this.fileAnswer(file, index, readFile) : this.answer(404, '');
      return file && isPage(file.path) && file.size <= MAX_FILE_BYTES
        ? page(await readFile(file.hash), file.path)
        : page(withoutRules(html, rules), pagePath);
    };
  }

  private async fileAnswer(
    { path, hash, size }: FileEntry,
    index: FileIndex<FileEntry>,
    readFile: GameSource['readFile'],
  ): Promise<GameResponse> {
    if (size > MAX_FILE_BYTES) return this.answer(413, '');
    const stored = await readFile(hash);
    const isRelinked = !this.place.ownOrigin && (isScript(path) || isStylesheet(path));
    const response = this.answer(
      200,
      path,
      isRelinked ? withRelativeUrls(stored, path, index) : stored,
    );
    const { 'content-encoding': encoding, ...headers } = response.headers;
    if (!encoding) return response;
    // The browser does not decode an answer that comes by interception.
    const decoding = DECODE[encoding as keyof typeof DECODE](response.body, {
      maxOutputLength: MAX_FILE_BYTES,
    });
    return decoding.then(
      (body) => ({ status: 200, headers, body }),
      (error: unknown) => this.answer(error instanceof RangeError ? 413 : 422, ''),
    );
  }

  private answer(status: number, path: string, body: Uint8Array = new Uint8Array()): GameResponse {
    return { status, headers: this.documents.fileHeaders(path, this.place), body };
  }
}
