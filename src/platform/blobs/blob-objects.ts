import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock } from '../clock.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { StartupError } from '../errors.js';
import { CHUNK_BYTES } from './blob-chunk.entity.js';
import { BlobObject } from './blob-object.entity.js';
import type { StoreName } from './blob-object.entity.js';
import type { Content } from './content.js';
import type { ObjectStore } from './object-store.js';
import { PostgresStore } from './postgres-store.js';

/** A backup holds this advisory lock, because it reads S3's objects long after it saw their rows. */
export const BACKUP_LOCK = `hashtext('miradock backup')`;

/** How many objects one write stores at a time. */
const WRITERS = 4;

export interface Location extends Pick<BlobObject, 'id' | 'store'> {
  size: number;
}

const chunkCount = (size: number) => Math.ceil(size / CHUNK_BYTES);

/** Writes, reads and deletes objects. Each names its store, so a site can use both during a move. */
@Injectable()
export class BlobObjects {
  private readonly postgres: ObjectStore;
  private s3: Promise<ObjectStore> | undefined;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {
    this.postgres = new PostgresStore(database);
  }

  /** Where new objects go. */
  get defaultStore(): StoreName {
    return this.settings.S3_BUCKET && this.settings.S3_WRITE ? 's3' : 'postgres';
  }

  /**
   * Returns the objects' ids. Their rows come first, so that bytes which a crash leaves half written
   * are collected. Every writer has stopped by the time that this settles.
   */
  async write(contents: Content[], name = this.defaultStore): Promise<string[]> {
    const store = await this.storeNamed(name);
    const waiting = contents.map((content) => ({ id: randomUUID(), content }));
    const ids = waiting.map(({ id }) => id);
    await this.database.query(
      'INSERT INTO blob_objects (id, store, unused_since) SELECT unnest($1::uuid[]), $2, $3',
      [ids, name, this.clock.now()],
    );
    const failures: unknown[] = [];
    const writer = async () => {
      for (let next; failures.length === 0 && (next = waiting.pop());)
        await store.write(next.id, next.content).catch((error: unknown) => failures.push(error));
    };
    await Promise.all(Array.from({ length: WRITERS }, writer));
    if (failures.length > 0) throw failures[0];
    return ids;
  }

  async readChunk({ id, store, size }: Location, position: number): Promise<Buffer> {
    const bytes = await (await this.storeNamed(store)).readChunk(id, position);
    if (bytes.length === Math.min(CHUNK_BYTES, size - position * CHUNK_BYTES)) return bytes;
    throw new Error(`The object ${id} in ${store} has lost bytes. Restore a backup.`);
  }

  async *read(location: Location): AsyncGenerator<Buffer> {
    for (let position = 0; position < chunkCount(location.size); position++)
      yield await this.readChunk(location, position);
  }

  /** For objects that no blob points to. It does nothing while a backup runs. */
  async delete(objects: Pick<BlobObject, 'id' | 'store'>[]): Promise<boolean> {
    const [lock] = await this.database.query<{ isFree: boolean }>(
      `SELECT pg_try_advisory_xact_lock(${BACKUP_LOCK}) AS "isFree"`,
    );
    if (!lock?.isFree) return false;
    for (const { id, store } of objects) {
      await (await this.storeNamed(store)).delete(id);
      await this.objects.delete(id);
    }
    return true;
  }

  private async storeNamed(name: StoreName): Promise<ObjectStore> {
    if (name === 'postgres') return this.postgres;
    if (!this.settings.S3_BUCKET) {
      throw new StartupError('Some of this site is stored in S3. Set S3_BUCKET and its keys.');
    }
    // Loaded on demand, because most sites never need the client's memory.
    return (this.s3 ??= import('./s3-store.js').then(({ S3Store }) => new S3Store(this.settings)));
  }

  private get objects() {
    return this.database.repository(BlobObject);
  }
}
