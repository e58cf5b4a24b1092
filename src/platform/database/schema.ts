import { runMigrations } from 'bullmq';
import type { PoolClient } from 'pg';
import { MigrationExecutor } from 'typeorm';
import type { DataSource, QueryRunner } from 'typeorm';
import { StartupError } from '../errors.js';
import { NO_TIMEOUTS } from './pool-options.js';

/** Brings our tables and the queue's up to date. Returns the names of our migrations that ran. */
export function migrate(dataSource: DataSource): Promise<string[]> {
  return changingSchema(dataSource, async (executor) =>
    (await executor.executePendingMigrations()).map((migration) => migration.name),
  );
}

/** Runs `change` in one transaction, while no other process changes the schema. */
export async function changingSchema<Result>(
  dataSource: DataSource,
  change: (executor: MigrationExecutor, runner: QueryRunner) => Promise<Result>,
): Promise<Result> {
  const runner = dataSource.createQueryRunner();
  try {
    await runMigrations((await runner.connect()) as PoolClient);
    return await runner.manager.transaction(async () => {
      await runner.query(NO_TIMEOUTS);
      // Processes that start together take turns; the later ones find nothing left to do.
      await runner.query(`SELECT pg_advisory_xact_lock(hashtext('miradock migrations'))`);
      return change(new MigrationExecutor(dataSource, runner), runner);
    });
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
