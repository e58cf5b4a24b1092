import { open } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';

interface FileLocks {
  tryLock: (descriptor: number) => boolean;
}

export interface FolderLock {
  release(): Promise<void>;
}

/**
 * Takes the folder's lock, or gives undefined if it is taken. The operating system holds the lock,
 * so it ends with its process, however that dies, and a copy of the folder does not inherit it.
 */
export async function lockFolder(dataDir: string): Promise<FolderLock | undefined> {
  // Loaded on use, so that a server with DATABASE_URL never needs the native addon.
  const { tryLock } = createRequire(import.meta.url)('fs-native-extensions') as FileLocks;

  // Never deleted: two processes could then each lock a different file of this name.
  const file = await open(join(dataDir, 'postgres.lock'), 'a', 0o600);
  let locked = false;
  try {
    locked = tryLock(file.fd);
  } finally {
    if (!locked) await file.close();
  }
  return locked ? { release: () => file.close() } : undefined;
}
