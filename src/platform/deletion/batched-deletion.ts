import { Injectable } from '@nestjs/common';
import type { OnModuleDestroy } from '@nestjs/common';
import { runWithRests } from '../database/batches.js';
import { Database } from '../database/database.js';
import type { EntityClass } from '../database/transaction.js';
import { JobRuns } from '../queue/job-runs.js';
import { ScheduledJob } from '../queue/scheduled-job.decorator.js';
import { Cascade } from './cascade.js';
import type { Selection } from './cascade.js';
import { PendingDeletion } from './pending-deletion.entity.js';

/** A request leaves this many rows under one foreign key to a worker. */
export const MANY_ROWS = 500;

const byIds = (table: string, ids: string[]): Selection => ({
  table,
  condition: 'id = ANY($1)',
  value: ids,
});

/** Deletes any number of rows without a long statement or a long lock. */
@Injectable()
export class BatchedDeletion implements OnModuleDestroy {
  private readonly runs = new JobRuns();

  constructor(private readonly database: Database) {}

  /**
   * Deletes rows with all that depends on them. If that is much, it calls `hide`, which must put
   * the rows out of everybody's reach. What is small still goes now, and a worker deletes the rest.
   */
  async delete(entity: EntityClass, ids: string[], hide: () => Promise<unknown>): Promise<void> {
    if (ids.length === 0) return;
    const tableName = this.tableOf(entity);
    await this.database.transaction(async () => {
      const cascade = await Cascade.of(this.database);
      const all = cascade.dependentsOf(
        tableName,
        ids.map((id) => ({ id })),
      );
      const small: Selection[] = [];
      for (const dependents of all)
        if ((await cascade.count(dependents, MANY_ROWS)) < MANY_ROWS) small.push(dependents);
      if (small.length === all.length) return cascade.deleteAtOnce(byIds(tableName, ids));

      await hide();
      for (const dependents of small) await cascade.deleteAtOnce(dependents);
      await this.database.query(
        'INSERT INTO pending_deletions SELECT $1, unnest($2::uuid[]) ON CONFLICT DO NOTHING',
        [tableName, ids],
      );
    });
  }

  /** For a scheduled job. In `condition`, `$1` stands for `value`. */
  async deleteWhere(entity: EntityClass, condition: string, value: unknown): Promise<void> {
    const cascade = await Cascade.of(this.database);
    const steps = cascade.deleteInSteps({ table: this.tableOf(entity), condition, value });
    await runWithRests(steps, this.runs.start());
  }

  @ScheduledJob('finish-deletions')
  async finishPending(): Promise<void> {
    const pending = this.database.repository(PendingDeletion);
    const [cascade, shouldStop] = [await Cascade.of(this.database), this.runs.start()];
    const failures: unknown[] = [];
    for (const deletion of await pending.find()) {
      const steps = cascade.deleteInSteps(byIds(deletion.tableName, [deletion.id]));
      try {
        if (await runWithRests(steps, shouldStop)) await pending.delete(deletion);
      } catch (error) {
        // One that keeps failing must not hold up the others.
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }

  onModuleDestroy(): void {
    this.runs.stopAll();
  }

  private tableOf(entity: EntityClass): string {
    return this.database.repository(entity).metadata.tableName;
  }
}
