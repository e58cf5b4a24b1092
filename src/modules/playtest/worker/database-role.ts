import { createHash, createHmac, pbkdf2Sync, randomBytes } from 'node:crypto';
import { Logger } from '@nestjs/common';
import pg from 'pg';
import type { DataSource, QueryRunner } from 'typeorm';
import { rowsOfBlobs } from '../../../platform/blobs/blob-rows.js';
import { changingSchema } from '../../../platform/database/schema.js';
import { StartupError } from '../../../platform/errors.js';
import type { Resources } from '../../../platform/platform.module.js';
import { PLAYTESTS_QUEUE } from '../playtest-queue.service.js';

const { escapeIdentifier: quoted, escapeLiteral: literal } = pg;
const NOT_PERMITTED = '42501';
const SUFFIX = '_playtests';

/** The files of the playtests under way. A Creator's text cannot match, as JSON escapes its quotation marks. */
const BLOB_ROWS = rowsOfBlobs(
  `EXISTS (SELECT FROM playtests WHERE strpos(task, '"hash":"' || blobs.hash || '"') > 0)`,
);

/**
 * Creates or updates the role for `worker --playtests-only`, which runs strangers' code. It can
 * reach that worker's jobs and nothing else. Returns its name.
 */
export async function setUpPlaytestRole(dataSource: DataSource, password: string): Promise<string> {
  const queueRows = await queueRowsOf(dataSource);
  // A transaction for each table. One that locked them all would deadlock with a running site.
  for (const [table, rows] of Object.entries({ ...BLOB_ROWS, ...queueRows }))
    await changingSchema(dataSource, (_executor, runner) => limitRows(runner, table, rows));
  return changingSchema(dataSource, async (_executor, runner) => {
    const { name, exists } = await roleOf(runner);
    try {
      if (!exists) await runner.query(`CREATE ROLE ${quoted(name)} LOGIN`);
      await runner.query(`ALTER ROLE ${quoted(name)} PASSWORD ${literal(verifierOf(password))}`);
    } catch (error) {
      if ((error as pg.DatabaseError).code !== NOT_PERMITTED) throw error;
      throw new StartupError(
        `The user in DATABASE_URL may not create or change the role ${name}. Give it CREATEROLE, or unset PLAYTEST_DATABASE_PASSWORD.`,
      );
    }
    await grant(runner, name, Object.keys(queueRows));
    return name;
  });
}

/** A site that was set up before the role existed still works, and is told what it risks. */
export async function warnIfPrivileged({ settings, dataSource }: Resources): Promise<void> {
  if (!settings.DATABASE_URL) return;
  const [{ isPrivileged }] = await dataSource.query<[{ isPrivileged: boolean }]>(
    `SELECT has_table_privilege('accounts', 'SELECT') AS "isPrivileged"`,
  );
  if (!isPrivileged) return;
  new Logger('Playtest').warn(
    "This worker runs strangers' code, and its DATABASE_URL can read every account. " +
      'Run `miradock migrate` with PLAYTEST_DATABASE_PASSWORD, and connect as the role that it names.',
  );
}

/** Roles belong to the whole server, and two sites may share one. */
async function roleOf(runner: QueryRunner) {
  const [role] = await runner.manager.query<[{ name: string; exists: boolean }]>(
    `SELECT name, EXISTS (SELECT FROM pg_roles WHERE rolname = name) AS exists
     FROM concat(left(current_database(), 53), $1::text) AS name`,
    [SUFFIX],
  );
  return role;
}

/** The same for the queues' tables. It reads the catalogue, because an upgrade of BullMQ can add some. */
async function queueRowsOf(dataSource: DataSource): Promise<Record<string, string>> {
  const tables = await dataSource.query<{ table: string; column: string }[]>(
    `SELECT attrelid::regclass::text AS table, max(attname::text) AS column
     FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
     WHERE relnamespace = 'bullmq'::regnamespace AND relkind = 'r' AND attname IN ('queue', 'parent_queue')
     GROUP BY attrelid`,
  );
  return Object.fromEntries(
    tables.map(({ table, column }) => [table, `${column} = ${literal(PLAYTESTS_QUEUE)}`]),
  );
}

async function grant(runner: QueryRunner, name: string, queueTables: string[]): Promise<void> {
  const role = quoted(name);
  const [{ schema }] = await runner.manager.query<[{ schema: string }]>(
    'SELECT quote_ident(current_schema()) AS schema',
  );
  await runner.query(`
    GRANT USAGE ON SCHEMA ${schema}, bullmq TO ${role};
    GRANT SELECT ON schema_migrations, bullmq.migration, ${Object.keys(BLOB_ROWS).join()} TO ${role};
    GRANT SELECT, UPDATE (is_started, outcome) ON playtests TO ${role};
    GRANT SELECT, INSERT, UPDATE, DELETE ON playtest_workers, ${queueTables.join()} TO ${role};
    GRANT USAGE ON ALL SEQUENCES IN SCHEMA bullmq TO ${role}`);
}

/** A table's owner is exempt. The policy lets any other role through too, so nothing changes for them. */
async function limitRows(runner: QueryRunner, table: string, rows: string) {
  // By the suffix, so that the role stays limited when its database is renamed.
  const rule = `right(current_user, ${SUFFIX.length}) <> ${literal(SUFFIX)} OR ${rows}`;
  // Changing a policy locks the table, so one that is there is left alone. Its name has its rule's hash.
  const policy = `playtests_${createHash('sha256').update(rule).digest('hex').slice(0, 12)}`;
  const existing = await runner.manager.query<{ name: string }[]>(
    `SELECT polname AS name FROM pg_policy WHERE polrelid = $1::regclass AND polname LIKE 'playtests\\_%'`,
    [table],
  );
  for (const { name } of existing)
    if (name !== policy) await runner.query(`DROP POLICY ${quoted(name)} ON ${table}`);
  if (existing.some(({ name }) => name === policy)) return;
  await runner.query(`ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY`);
  await runner.query(`CREATE POLICY ${policy} ON ${table} USING (${rule})`);
}

/** The form in which PostgreSQL stores a password. The password itself could end up in its log. */
function verifierOf(password: string): string {
  const [salt, rounds] = [randomBytes(16), 4096];
  const salted = pbkdf2Sync(password, salt, rounds, 32, 'sha256');
  const keyFor = (use: string) => createHmac('sha256', salted).update(use).digest();
  const stored = createHash('sha256').update(keyFor('Client Key')).digest('base64');
  return `SCRAM-SHA-256$${rounds}:${salt.toString('base64')}$${stored}:${keyFor('Server Key').toString('base64')}`;
}
