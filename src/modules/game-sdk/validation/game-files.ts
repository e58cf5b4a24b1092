import { posix } from 'node:path';
import { FileIndex, pathAskedBy } from '../files/file-index.js';
import { isPage } from '../files/file-types.js';
import { isCode, MAX_CODE_BYTES } from './siblings.js';
import type { Sibling, Siblings } from './siblings.js';
import { Source } from './source.js';

/** A placeholder for the part of a URL that a script computes at run time. */
export const UNKNOWN_REST = '…';

const COPY_ENDING = /(~|\.(gz|br|zst|bak|backup|old|orig|save|tmp))$/i;

/** As in a browser, a byte-order mark decides the encoding. */
function textOf(bytes: Uint8Array = new Uint8Array()): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(
    bytes,
  );
}

/** The Game's files as the checks see them. Each file's code is handed out once. */
export class GameFiles {
  readonly isUpload: boolean;
  readonly isOneFile: boolean;
  readonly hasOtherPages: boolean;
  private readonly index: FileIndex<Sibling>;
  private readonly lowerCasePaths: string[];
  private readonly unread: Set<Sibling>;
  private readonly skipped: Set<string>;
  private readonly pagePath: string;
  private readonly namedFolders = new Map<string, boolean>();
  private code?: string[];
  private pageCodeLeft: number;

  constructor(
    private readonly html: string,
    { pagePath, isUpload, files }: Siblings,
  ) {
    this.isUpload = isUpload;
    this.isOneFile = files.length === 0;
    this.hasOtherPages = files.some(({ path }) => isPage(path));
    this.pagePath = pagePath;
    const readBytes = files.reduce((sum, { bytes }) => sum + (bytes?.length ?? 0), 0);
    this.pageCodeLeft = Math.max(MAX_CODE_BYTES / 2, MAX_CODE_BYTES - readBytes);
    this.index = new FileIndex(this.isOneFile ? [] : [...files, { path: pagePath }]);
    this.lowerCasePaths = this.index.entries.map(({ path }) => `/${path.toLowerCase()}`);
    this.unread = new Set(files.filter(({ bytes }) => bytes));
    this.skipped = new Set(
      files.filter(({ path, bytes }) => isCode(path) && !bytes).map(({ path }) => path),
    );
  }

  /** The files whose code was too large to read. */
  get unchecked(): string[] {
    return [...this.skipped];
  }

  /** What editors and bundlers leave beside the page, such as `index.html~` or `index.html.gz`. */
  get copiesOfPage(): string[] {
    const names = [this.pagePath, this.pagePath.replace(/\.html?$/i, '')];
    return this.index.entries
      .map(({ path }) => path)
      .filter((path) => COPY_ENDING.test(path) && names.includes(path.replace(COPY_ENDING, '')));
  }

  /** The file that a URL in the file `from` loads. */
  find(address: string, from: string | undefined): Sibling | undefined {
    const path = pathAskedBy(address, from);
    return path === undefined ? undefined : this.index.find(path || this.pagePath);
  }

  /** The path of a file that has the name which a URL asks for, in another folder. */
  namesakeOf(address: string): string | undefined {
    const name = posix.basename(pathAskedBy(address) ?? '').toLowerCase();
    const at = this.lowerCasePaths.findIndex((path) => path.endsWith(`/${name}`));
    return this.index.entries[at]?.path;
  }

  /**
   * For a URL that a script builds, of which only the start may be known. A loader may put a folder
   * before it, so it also counts under any folder that the code names, as in `setPath('assets')`.
   */
  mayHave(address: string, from: string | undefined): boolean {
    const isPrefix = address.endsWith(UNKNOWN_REST);
    const known = isPrefix ? address.slice(0, -1) : address;
    if (!isPrefix && this.find(known, from)) return true;
    return [from, undefined].some((base) => {
      const path = pathAskedBy(known, base)?.normalize().toLowerCase();
      if (path === undefined) return false;
      const wanted = `/${path}`.replace(/\/{2,}/g, '/');
      return this.lowerCasePaths.some((one) => {
        if (!isPrefix && !one.endsWith(wanted)) return false;
        const at = isPrefix ? one.indexOf(wanted) : one.length - wanted.length;
        return at === 0 || (at > 0 && this.isNamedInCode(posix.basename(one.slice(0, at))));
      });
    });
  }

  /** Undefined if the file was taken before, or has no code to read. */
  take(file: Sibling | undefined, mayNotRun: boolean): Source | undefined {
    if (!file || !this.unread.delete(file)) return undefined;
    return new Source(textOf(file.bytes), { line: 1, mayNotRun, file: file.path });
  }

  /** The files that nothing has loaded so far. Their errors are warnings. */
  *takeRest(isWanted: (path: string) => boolean): Generator<Source> {
    for (const file of this.unread) {
      const source = isWanted(file.path) && this.take(file, true);
      if (source) yield source;
    }
  }

  /** An uploaded page can hold more code than there is time to read. */
  hasRoomFor({ text, start }: Source): boolean {
    if (!this.isUpload || start.file !== undefined) return true;
    const fits = text.length <= this.pageCodeLeft;
    if (fits) this.pageCodeLeft -= text.length;
    else this.skipped.add(this.pagePath);
    return fits;
  }

  private isNamedInCode(folder: string): boolean {
    const known = this.namedFolders.get(folder);
    if (known !== undefined) return known;
    this.code ??= [this.html, ...this.index.entries.map(({ bytes }) => textOf(bytes))];
    // The folder ends a string, or the written part of a template.
    const name = folder.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
    const pattern = new RegExp(`["'\`/]${name}/?(?:["'\`]|\\$\\{)`, 'i');
    const isNamed = this.code.some((text) => pattern.test(text));
    this.namedFolders.set(folder, isNamed);
    return isNamed;
  }
}
