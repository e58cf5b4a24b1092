import { createDatabase } from './databases.js';
import { command } from './processes.js';

/** Migrates one database, which each test file then copies. */
export default async function globalSetup() {
  const template = await createDatabase();
  await command(['migrate'], template.env);
  process.env.TEST_TEMPLATE = template.id;
  globalThis.dropTemplate = template.drop;
}
