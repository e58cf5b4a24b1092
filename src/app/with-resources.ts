import type { DataSource } from 'typeorm';
import { createDataSource } from '../../ormconfig.js';
import { loadSettings } from '../platform/config/load-settings.js';
import type { Settings } from '../platform/config/settings.js';
import { openEmbeddedDatabase } from '../platform/database/embedded/embedded-database.js';
import { poolOptions } from '../platform/database/pool-options.js';
import { StartupError } from '../platform/errors.js';
import type { Resources } from '../platform/platform.module.js';

/** Runs a command between opening and closing the database. `share` lets it use another process's embedded one. */
export async function withResources(
  { share }: { share: boolean },
  command: (resources: Resources) => Promise<void>,
): Promise<void> {
  const settings = loadSettings(process.env);
  const server = await databaseServer(settings, share);
  try {
    const dataSource = await connect(server.url, settings);
    try {
      await command({ settings, dataSource, databaseUrl: server.url });
    } finally {
      await dataSource.destroy();
    }
  } finally {
    await server.close();
  }
}

async function databaseServer({ DATABASE_URL, DATA_DIR }: Settings, share: boolean) {
  if (DATABASE_URL) return { url: DATABASE_URL, close: () => Promise.resolve() };
  // Standard error, because `token create` promises a clean standard output.
  return openEmbeddedDatabase({ dataDir: DATA_DIR, share, onProgress: console.error });
}

async function connect(url: string, settings: Settings): Promise<DataSource> {
  try {
    return await createDataSource(url, poolOptions(settings)).initialize();
  } catch (error) {
    if (!settings.DATABASE_URL) throw error;
    const { message, code } = error as NodeJS.ErrnoException;
    throw new StartupError(
      `Cannot connect to PostgreSQL (${message || code}). Check DATABASE_URL, and that the server is running.`,
    );
  }
}
