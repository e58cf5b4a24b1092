import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type {
  EntityManager,
  EntityTarget,
  FindOptionsOrder,
  FindOptionsWhere,
  ObjectLiteral,
  Repository,
} from 'typeorm';
import {
  assertInTransaction,
  currentTransaction,
  recordLock,
  runAsTransaction,
} from './transaction.js';
import type { EntityClass } from './transaction.js';
import { retryDeadlock } from './violates.js';

const LOCK_MODES = {
  /** Other writers wait. Inserts that only refer to the row do not. */
  update: 'for_no_key_update',
  /** For a row that the transaction may delete. */
  delete: 'pessimistic_write',
  /** Writers wait, and other readers with this lock do not. */
  share: 'pessimistic_read',
} as const;

/**
 * The only way to reach the database. Code that runs inside `transaction`, in any service, joins
 * that transaction without being passed it.
 */
@Injectable()
export class Database {
  constructor(private readonly dataSource: DataSource) {}

  repository<Entity extends ObjectLiteral>(entity: EntityTarget<Entity>): Repository<Entity> {
    return this.manager.getRepository(entity);
  }

  query<Row>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    return this.manager.query(sql, parameters);
  }

  /** An entity's columns as a SELECT list, so that raw SQL returns rows in the entity's shape. */
  columnsOf(entity: EntityClass, alias: string): string {
    return this.dataSource
      .getMetadata(entity)
      .columns.filter(({ isSelect }) => isSelect)
      .map(({ databaseName, propertyName }) => `${alias}.${databaseName} AS "${propertyName}"`)
      .join(', ');
  }

  /** Returns false if a unique constraint already has such a row. An error would end the transaction. */
  async insertIfAbsent<Entity extends ObjectLiteral>(
    entity: EntityTarget<Entity>,
    row: Entity,
  ): Promise<boolean> {
    const insert = this.repository(entity).createQueryBuilder().insert().values(row).orIgnore();
    return (
      ((await insert.returning('1').updateEntity(false).execute()).raw as unknown[]).length > 0
    );
  }

  /** Reads rows and locks them until the transaction ends. They are locked in the order of their keys. */
  async lockAll<Entity extends ObjectLiteral>(
    entity: EntityClass<Entity>,
    where: FindOptionsWhere<Entity>,
    mode: keyof typeof LOCK_MODES = 'update',
  ): Promise<Entity[]> {
    assertInTransaction(`Locking ${entity.name}`);
    const keys = this.dataSource
      .getMetadata(entity)
      .primaryColumns.map(({ propertyName }) => propertyName);
    const order = Object.fromEntries(keys.map((key) => [key, 'ASC'])) as FindOptionsOrder<Entity>;
    const rows = await this.repository(entity).find({
      where,
      order,
      lock: { mode: LOCK_MODES[mode] },
    });
    for (const row of rows) recordLock(entity, keys.map((key) => String(row[key])).join(' '));
    return rows;
  }

  async lock<Entity extends ObjectLiteral>(
    entity: EntityClass<Entity>,
    where: FindOptionsWhere<Entity>,
    mode?: keyof typeof LOCK_MODES,
  ): Promise<Entity | null> {
    return (await this.lockAll(entity, where, mode))[0] ?? null;
  }

  /** A lock for something that has no row. Other transactions that lock the same name wait for this one. */
  async lockName(name: string): Promise<void> {
    assertInTransaction(`Locking "${name}"`);
    await this.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [name]);
  }

  /**
   * `work` may run twice, so it should change nothing but the database. A deletion locks a Game's
   * rows through their foreign keys, out of the usual order, and can deadlock with a write to them.
   */
  async transaction<Result>(work: () => Promise<Result>): Promise<Result> {
    if (currentTransaction()) return work();
    return retryDeadlock(async () => {
      const callbacks: (() => void)[] = [];
      const result = await this.dataSource.transaction((manager) =>
        runAsTransaction(manager, work, callbacks),
      );
      for (const callback of callbacks) callback();
      return result;
    });
  }

  private get manager(): EntityManager {
    return currentTransaction()?.manager ?? this.dataSource.manager;
  }
}
