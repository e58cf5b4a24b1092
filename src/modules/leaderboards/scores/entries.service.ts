import { Injectable } from '@nestjs/common';
import { Database } from '../../../platform/database/database.js';
import { assertLocked } from '../../../platform/database/transaction.js';
import { Leaderboard } from '../leaderboard.entity.js';
import { BoardEntryRecord } from './board-entry.entity.js';
import type { BoardPeriod, Place, RankedPeriod } from './place.js';
import { RANKING_QUERIES, REVERSED, STORED } from './ranking-queries.js';

export interface Ranking {
  rows: { accountId: string; sortKey: number; rank: number }[];
  total: number;
}

type Neighbours = Record<'earlier' | 'later', string | null>;

/** The entries of real boards. */
@Injectable()
export class EntriesService {
  constructor(private readonly database: Database) {}

  /** Makes `place` the player's entry, unless theirs is ahead of it. */
  async improve(place: Place, accountId: string, { isReversed }: Leaderboard): Promise<void> {
    assertLocked(Leaderboard, place.leaderboardId);
    const sign = isReversed ? '-' : '';
    await this.database.query(
      `INSERT INTO board_entries AS old (leaderboard_id, period_key, account_id, sort_key, turn)
       VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (leaderboard_id, period_key, account_id)
       DO UPDATE SET sort_key = excluded.sort_key, turn = excluded.turn
       WHERE (${sign}excluded.sort_key, excluded.turn) < (${sign}old.sort_key, old.turn)`,
      [place.leaderboardId, place.periodKey, accountId, place.sortKey, place.turn],
    );
  }

  /** False if the player has no entry there. */
  async remove({ leaderboardId, periodKey }: BoardPeriod, accountId: string): Promise<boolean> {
    assertLocked(Leaderboard, leaderboardId);
    const where = { leaderboardId, periodKey, accountId };
    return (await this.database.repository(BoardEntryRecord).delete(where)).affected === 1;
  }

  top(period: RankedPeriod, limit: number, skip = 0): Promise<Ranking> {
    return this.read('top', period, [limit, skip]);
  }

  around(period: RankedPeriod, accountId: string | null, range: number): Promise<Ranking> {
    return this.read('around', period, [accountId, range]);
  }

  /** The rank that a score would take now. With the last turn there can be, it loses every tie. */
  async rankOfNew(
    { leaderboardId, periodKey, isReversed }: RankedPeriod,
    sortKey: number,
  ): Promise<number> {
    const [{ rank }] = (await this.database.query(
      `SELECT ${(isReversed ? REVERSED : STORED).rankAt}($1, $2, $3, $4) AS rank`,
      [leaderboardId, periodKey, sortKey, String(2n ** 63n - 1n)],
    )) as [{ rank: number }];
    return rank;
  }

  /** The keys of the nearest days or weeks on either side that have entries. */
  async neighboursOf({ id, period }: Leaderboard, periodKey: string): Promise<Neighbours> {
    // A board whose period was changed also has keys of another kind, which the bounds leave out.
    const [neighbours] = await this.database.query<Neighbours>(
      `SELECT
         (SELECT max(period_key) FROM board_entries
          WHERE leaderboard_id = $1 AND period_key < $2 AND period_key > $3) AS earlier,
         (SELECT min(period_key) FROM board_entries
          WHERE leaderboard_id = $1 AND period_key > $2 AND period_key < $4) AS later`,
      [id, periodKey, `${period} 0000`, `${period} 9999`],
    );
    return neighbours as Neighbours;
  }

  /** The entries on each board, in all periods. */
  async countsOf(leaderboardIds: string[]): Promise<Map<string, number>> {
    const rows = await this.database.query<{ id: string; entries: number }>(
      `SELECT leaderboard_id AS id, sum(entries)::int AS entries FROM board_spans
       WHERE leaderboard_id = ANY($1) GROUP BY leaderboard_id`,
      [leaderboardIds],
    );
    return new Map(rows.map(({ id, entries }) => [id, entries]));
  }

  private async read(
    query: 'top' | 'around',
    period: RankedPeriod,
    rest: unknown[],
  ): Promise<Ranking> {
    const sql = RANKING_QUERIES[period.isReversed ? 'reversed' : 'stored'][query];
    const parameters = [period.leaderboardId, period.periodKey, ...rest];
    return (await this.database.query<Ranking>(sql, parameters))[0] as Ranking;
  }
}
