import { Injectable } from '@nestjs/common';
import type { Device, PlayError } from '../../../browser/observed-play.js';
import { Database } from '../../../platform/database/database.js';
import { assertInTransaction } from '../../../platform/database/transaction.js';
import { MAX_ERRORS_PER_PLAY } from './observed-play.js';
import { PlayRecord } from './play-record.entity.js';

/** A play that has begun or changed since it was last counted. `Note` is the counter's own. */
export type UncountedPlay<Note> = Pick<
  PlayRecord,
  'id' | 'versionId' | 'startedAt' | 'seconds' | 'cohort' | 'observed' | 'serverErrors'
> & { device: Device; browser: string; counted: Note | null };

/** Hands plays to whoever adds them up. A heartbeat only marks its play, and so stays one statement. */
@Injectable()
export class UncountedPlaysService {
  constructor(private readonly database: Database) {}

  /** The Games that have any, among `gameIds` if those are given. */
  async games(gameIds?: string[]): Promise<string[]> {
    const rows = await this.database.query<{ id: string }>(
      `SELECT DISTINCT game_id AS id FROM plays WHERE NOT is_counted AND ($1::uuid[] IS NULL OR game_id = ANY($1))`,
      [gameIds],
    );
    return rows.map(({ id }) => id);
  }

  /** Locks them until the transaction ends. One that a heartbeat is writing is left for the next time. */
  take<Note>(gameId: string, limit: number): Promise<UncountedPlay<Note>[]> {
    assertInTransaction('Taking uncounted plays');
    return this.database.query(
      `SELECT ${this.database.columnsOf(PlayRecord, 'p')} FROM plays p
       WHERE game_id = $1 AND NOT is_counted LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED`,
      [gameId, limit],
    );
  }

  /** A play that has no record, or no device, counts nowhere. Says whether the play took the error. */
  async addError(playId: string, error: PlayError): Promise<boolean> {
    const changed = await this.database.query(
      `WITH changed AS (
         UPDATE plays SET server_errors = coalesce(server_errors, '[]') || $2::jsonb, is_counted = false
         WHERE id = $1 AND device IS NOT NULL AND NOT coalesce(server_errors, '[]') @> $2
           AND jsonb_array_length(coalesce(server_errors, '[]')) < $3 RETURNING id)
       SELECT FROM changed`,
      [playId, JSON.stringify([error]), MAX_ERRORS_PER_PLAY],
    );
    return changed.length > 0;
  }

  async markCounted(notes: { id: string; note: object }[]): Promise<void> {
    await this.database.query(
      `UPDATE plays SET is_counted = true, observed = NULL, server_errors = NULL, counted = note
       FROM jsonb_to_recordset($1) AS notes (id uuid, note jsonb) WHERE plays.id = notes.id`,
      [JSON.stringify(notes)],
    );
  }
}
