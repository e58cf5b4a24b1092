import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { cleanPath, isClutter } from '../../modules/game-sdk/files/file-paths.js';
import { oneFileBuild } from '../../modules/game-sdk/files/game-build.js';
import { GameSdkErrors } from '../../modules/game-sdk/game-sdk.errors.js';
import { arrangeBuild } from '../../modules/uploads/archives/arrange-build.js';
import type {
  ArrangedBuild,
  ListedFile,
  UploadLimits,
} from '../../modules/uploads/archives/arrange-build.js';
import { readZip } from '../../modules/uploads/archives/read-zip.js';
import { kindOf } from '../../modules/uploads/received-file.js';
import { UploadErrors } from '../../modules/uploads/uploads.errors.js';
import { contentOfFile } from '../../platform/blobs/content.js';
import { loadSettings } from '../../platform/config/load-settings.js';
import { StartupError } from '../../platform/errors.js';
import { randomSecret } from '../../platform/secrets.js';
import { textOfFile } from '../../platform/text-of-file.js';

export interface LocalGame extends ArrangedBuild {
  /** False for a folder or a zip, which stands for all of a version's files. */
  isPageOnly: boolean;
}

/** For a command that needs no server, database or data folder. */
export const offlineSettings = () =>
  loadSettings({ ...process.env, NODE_ENV: '', APP_SECRET: randomSecret() });

async function listFolder(
  root: string,
  { LIMIT_VERSION_FILES: limit }: UploadLimits,
): Promise<ListedFile[]> {
  const files: ListedFile[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
      const name = folder + entry.name;
      const source = join(root, name);
      if (isClutter(name)) continue;
      // Following it could publish a file from anywhere on this machine.
      if (entry.isSymbolicLink()) throw UploadErrors.entryIsLink({ path: name });
      if (entry.isDirectory()) folders.push(`${name}/`);
      if (!entry.isFile()) continue;
      files.push({
        path: cleanPath(name),
        size: (await stat(source)).size,
        open: () => contentOfFile(source),
      });
      if (files.length > limit) throw GameSdkErrors.tooManyFiles({ limit });
    }
  }
  return files;
}

async function readPage(path: string, { LIMIT_GAME_BYTES }: PageLimit): Promise<LocalGame> {
  const bytes = await readFile(path);
  try {
    const build = {
      ...oneFileBuild(''),
      html: textOfFile(bytes),
      isUpload: bytes.length > LIMIT_GAME_BYTES,
    };
    return { build, warnings: [], isPageOnly: true };
  } catch (error) {
    throw new StartupError(`${path}:1: error: ${(error as Error).message}`);
  }
}

/** A page up to this size is sent as a tool's argument, and a larger one as an upload. */
interface PageLimit {
  LIMIT_GAME_BYTES: number;
}

/** Opens an HTML file, a folder or a zip. Its files can be read while `work` runs. */
export async function withLocalGame<Result>(
  path: string,
  limits: UploadLimits & PageLimit,
  work: (game: LocalGame) => Promise<Result>,
): Promise<Result> {
  const found = await stat(path).catch((error: unknown) => {
    throw new StartupError(
      `Cannot read ${path} (${(error as NodeJS.ErrnoException).code}). Give the path of an HTML file, a folder or a zip.`,
    );
  });
  const arrange = async (files: ListedFile[]) =>
    work({
      ...(await arrangeBuild(
        files.filter((file) => !isClutter(file.path)),
        limits,
      )),
      isPageOnly: false,
    });
  if (found.isDirectory()) return arrange(await listFolder(path, limits));
  if (found.size > 0 && (await kindOf({ path, size: found.size })) === 'zip')
    return readZip(path, limits, arrange);
  return work(await readPage(path, limits));
}

type Findings = Record<
  'errors' | 'warnings' | 'info',
  { code: string; message: string; file?: string; line?: number }[]
>;

/** In the form that editors and compilers share. */
export function printFindings(path: string, { errors, warnings, info }: Findings): void {
  // Beside a page that was sent alone are the files that the Game already had.
  const folder = path.replace(/[^/\\]*\.html?$/i, '');
  for (const [kind, findings] of Object.entries({ error: errors, warning: warnings, note: info })) {
    for (const { file, line = 1, message, code } of findings) {
      const place = file ? join(folder, file) : path;
      // A message can quote the file, whose escape codes must not reach the terminal.
      console.log(`${place}:${line}: ${kind}: ${message} [${code}]`.replace(/\p{Cc}/gu, ' '));
    }
  }
}
