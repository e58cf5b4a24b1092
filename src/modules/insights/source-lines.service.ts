import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { PlayError } from '../../browser/observed-play.js';
import { AppError } from '../../platform/errors.js';
import { FilesService } from '../versions/files/files.service.js';
import { entryAt, SourceReader } from '../versions/files/source-reader.js';
import { SourceText } from '../versions/source-text.js';
import { VersionsService } from '../versions/versions.service.js';

const MAX_LENGTH = 160;

type Place = Pick<PlayError, 'file' | 'line' | 'column'> & { versionId: string };

/** Finds the line of code that an error names. A version never changes, so each is read once. */
@Injectable()
export class SourceLinesService {
  private readonly lines = new LRUCache<string, string>({ max: 5000 });

  constructor(
    private readonly versions: VersionsService,
    private readonly files: FilesService,
    private readonly reader: SourceReader,
  ) {}

  /** Undefined if the version is gone, or has no such line. */
  async at(gameId: string, place: Place): Promise<string | undefined> {
    const { versionId, file, line, column } = place;
    if (!line) return undefined;
    const key = JSON.stringify([versionId, file, line, column]);
    const text = this.lines.get(key) ?? (await this.read(gameId, place, line));
    this.lines.set(key, text);
    return text || undefined;
  }

  private async read(
    gameId: string,
    { versionId, file, column = 1 }: Place,
    line: number,
  ): Promise<string> {
    const version = await this.versions.find(gameId, versionId);
    if (!version) return '';
    try {
      const entry = entryAt(version, file ? await this.files.list(version) : [], file);
      const source = new SourceText(await this.reader.textOf(entry));
      // The runtime is put on a page's first line, which moves the columns there.
      const isNear = column < MAX_LENGTH || (!file && line === 1);
      return source
        .read({ line, column: isNear ? 1 : column - MAX_LENGTH / 2 }, line, MAX_LENGTH)
        .text.trim();
    } catch (error) {
      // A player's page can name any file and line.
      if (error instanceof AppError && error.code !== 'internal') return '';
      throw error;
    }
  }
}
