import { randomBytes } from 'node:crypto';
import { cpSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { startRedis } from './redis.js';

const serverUrl = process.env.TEST_DATABASE_URL;

export const onRealPostgres = Boolean(serverUrl);

/**
 * A database of its own: on the TEST_DATABASE_URL server if there is one, else embedded.
 * `env` points the product at it. Without a template it is empty.
 */
export async function createDatabase(template, { embedded = !serverUrl } = {}) {
  const dataDir = await mkdtemp(join(tmpdir(), 'miradock-test-'));
  const removeFolder = () => rm(dataDir, { recursive: true, force: true });
  if (embedded) {
    if (template) cpSync(template, dataDir, { recursive: true });
    return { id: dataDir, env: { DATA_DIR: dataDir }, drop: removeFolder };
  }
  const name = `miradock_test_${randomBytes(6).toString('hex')}`;
  await onServer(`CREATE DATABASE ${name}${template ? ` TEMPLATE ${template}` : ''}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return {
    id: name,
    env: { DATA_DIR: dataDir, DATABASE_URL: url.href },
    drop: () => Promise.all([onServer(`DROP DATABASE ${name} WITH (FORCE)`), removeFolder()]),
  };
}

/** A copy of the migrated database that the global setup made. With TEST_REDIS it has a Redis too. */
export async function createMigratedDatabase() {
  const database = await createDatabase(process.env.TEST_TEMPLATE);
  if (!process.env.TEST_REDIS) return database;
  const redis = await startRedis();
  const env = { ...database.env, REDIS_URL: redis.url };
  return { ...database, env, redis, drop: () => Promise.all([database.drop(), redis.stop()]) };
}

async function onServer(sql) {
  const client = new pg.Client(serverUrl);
  await client.connect();
  try {
    await client.query(sql);
  } finally {
    await client.end();
  }
}
