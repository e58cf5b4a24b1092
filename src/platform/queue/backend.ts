import { createPostgresBackend, setDefaultBackendFactory } from 'bullmq';
import type { ConnectionOptions } from 'bullmq';
import type { Settings } from '../config/settings.js';
import { poolOptions } from '../database/pool-options.js';

/** Points every queue and worker of this process at Redis or PostgreSQL, and gives their connection. */
export function chooseQueueBackend(settings: Settings, databaseUrl: string): ConnectionOptions {
  const { REDIS_URL: url } = settings;
  setDefaultBackendFactory(url ? undefined : createPostgresBackend);
  return url ? { url } : { ...poolOptions(settings, 2), connectionString: databaseUrl };
}
