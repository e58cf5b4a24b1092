import { runMigrations } from 'bullmq';
import type { PoolClient } from 'pg';
import { MigrationExecutor } from 'typeorm';
import type { DataSource } from 'typeorm';
import { StartupError } from '../errors.js';

/** Brings our tables and the queue's up to date. Returns the names of our migrations that ran. */
export async function migrate(dataSource: DataSource): Promise<string[]> {
  const runner = dataSource.createQueryRunner();
  try {
    await runMigrations((await runner.connect()) as PoolClient);
    const applied = await runner.manager.transaction(async () => {
      // Processes that start together take turns; the later ones find nothing left to do.
      await runner.query(`SELECT pg_advisory_xact_lock(hashtext('miradock migrations'))`);
      return new MigrationExecutor(dataSource, runner).executePendingMigrations();
    });
    return applied.map((migration) => migration.name);
  } finally {
    await runner.release();
  }
}

export async function assertSchemaIsCurrent(dataSource: DataSource): Promise<void> {
  const pending = await new MigrationExecutor(dataSource).getPendingMigrations();
  if (pending.length > 0) {
    throw new StartupError(
      `The database schema is out of date (${pending.length} to apply). Run \`miradock migrate\` first.`,
    );
  }
}
