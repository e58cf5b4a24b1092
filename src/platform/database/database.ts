import { AsyncLocalStorage } from 'node:async_hooks';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { EntityManager, EntityTarget, ObjectLiteral, Repository } from 'typeorm';

/**
 * The one way to the database. Whatever runs inside `transaction`, in any service, joins that
 * transaction without being handed it.
 */
@Injectable()
export class Database {
  private readonly current = new AsyncLocalStorage<EntityManager>();

  constructor(private readonly dataSource: DataSource) {}

  repository<Entity extends ObjectLiteral>(entity: EntityTarget<Entity>): Repository<Entity> {
    return this.manager.getRepository(entity);
  }

  query<Row>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    return this.manager.query(sql, parameters);
  }

  /** False if a unique constraint already has such a row, where an error would end the transaction. */
  async insertIfAbsent<Entity extends ObjectLiteral>(
    entity: EntityTarget<Entity>,
    row: Entity,
  ): Promise<boolean> {
    const insert = this.repository(entity).createQueryBuilder().insert().values(row).orIgnore();
    return (
      ((await insert.returning('1').updateEntity(false).execute()).raw as unknown[]).length > 0
    );
  }

  /** Makes other transactions that name the same thing wait for this one. */
  async lockName(name: string): Promise<void> {
    await this.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [name]);
  }

  transaction<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.current.getStore()) return work();
    return this.dataSource.transaction((manager) => this.current.run(manager, work));
  }

  private get manager(): EntityManager {
    return this.current.getStore() ?? this.dataSource.manager;
  }
}
