import { Injectable } from '@nestjs/common';
import { Clock } from '../../../platform/clock.js';
import { Database } from '../../../platform/database/database.js';
import { prepared } from '../../../platform/database/prepared.js';
import { Leaderboard } from '../leaderboard.entity.js';
import { periodKeysAt } from '../scores/periods.js';
import { REVERSED, STORED } from '../scores/ranking-queries.js';
import type { Order } from '../scores/ranking-queries.js';

export interface PanelFacts {
  boards: Leaderboard[];
  /** The ids of those that the rules name. */
  named: string[];
  rows: {
    rank: number;
    sortKey: number;
    accountId: string;
    displayName: string;
    suspendedAt: string | null;
  }[];
  total: number;
}

const IN_PERIOD = 'leaderboard_id = shown.id AND period_key = shown.current';

const ENTRIES = `SELECT * FROM board_entries WHERE ${IN_PERIOD}`;

const topTen = (order: Order, condition: string) => `
  SELECT account_id, sort_key, row_number() OVER (ORDER BY ${order.orderBy}) AS rank FROM shown,
    LATERAL (SELECT * FROM (${order.first('10', ENTRIES)}) AS e ORDER BY ${order.orderBy} LIMIT 10) AS entry
  WHERE ${condition}`;

const rankIn = ({ rankAt }: Order) => `${rankAt}(shown.id, shown.current, sort_key, turn)`;

const panelSql = (boardColumns: string) => `
  WITH boards AS (
    SELECT ${boardColumns} FROM leaderboards b WHERE game_id = $1
  ), shown AS MATERIALIZED (
    SELECT id, "isReversed" AS reversed, $4::json ->> period AS current FROM boards
    WHERE $2::text IS NULL OR "boardId" = $2 ORDER BY position LIMIT 1
  ), top AS (
    ${topTen(STORED, 'NOT reversed')} UNION ALL ${topTen(REVERSED, 'reversed')}
  ), own AS (
    SELECT account_id, sort_key, CASE WHEN reversed THEN ${rankIn(REVERSED)} ELSE ${rankIn(STORED)} END AS rank FROM shown,
      LATERAL (SELECT sort_key, turn, account_id FROM board_entries WHERE ${IN_PERIOD} AND account_id = $3 LIMIT 1) AS entry
    WHERE account_id NOT IN (SELECT account_id FROM top)
  )
  SELECT
    (SELECT coalesce(json_agg(boards ORDER BY position), '[]') FROM boards) AS boards,
    boards_of_rules($1, $5) AS named,
    (SELECT coalesce(json_agg(json_build_object('rank', rank, 'sortKey', sort_key, 'accountId', account_id,
       'displayName', display_name, 'suspendedAt', suspended_at) ORDER BY rank), '[]')
     FROM (SELECT * FROM top UNION ALL SELECT * FROM own) AS entry,
       LATERAL (SELECT display_name, suspended_at FROM accounts WHERE id = account_id LIMIT 1) AS player) AS rows,
    (SELECT coalesce(sum(entries), 0)::int FROM shown JOIN board_spans ON ${IN_PERIOD}) AS total`;

/** Reads a Game's boards, and one board's rows with their players' names, in one statement. */
@Injectable()
export class PanelReadModel {
  private readonly sql: string;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {
    this.sql = prepared(panelSql(database.columnsOf(Leaderboard, 'b')));
  }

  async read(
    gameId: string,
    boardId: string | null,
    accountId: string | null,
    previewed: string | null,
  ): Promise<PanelFacts> {
    const parameters = [gameId, boardId, accountId, periodKeysAt(this.clock.now()), previewed];
    return (await this.database.query<PanelFacts>(this.sql, parameters))[0] as PanelFacts;
  }
}
