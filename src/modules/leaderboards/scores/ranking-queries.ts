// In each query, $1 is the board and $2 the period. A reversed board has the higher key ahead. In
// both orders the earlier turn wins a tie.

const IN_PERIOD = 'leaderboard_id = $1 AND period_key = $2';
const ENTRIES = `SELECT * FROM board_entries WHERE ${IN_PERIOD}`;

export interface Order {
  orderBy: string;
  /** The opposite of `orderBy`. */
  backwards: string;
  rankAt: string;
  /** These three select entries in any order, among them the nearest `count`. */
  first(count: string, entries: string): string;
  aheadOfOwn(count: string): string;
  fromOwn(count: string): string;
}

export const STORED: Order = {
  orderBy: 'sort_key, turn',
  backwards: 'sort_key DESC, turn DESC',
  rankAt: 'rank_at',
  first: (_count, entries) => entries,
  aheadOfOwn: () => `${ENTRIES} AND (sort_key, turn) < (own.sort_key, own.turn)`,
  fromOwn: () => `${ENTRIES} AND (sort_key, turn) >= (own.sort_key, own.turn)`,
};

/**
 * The index cannot give keys one way and turns the other. So this takes the nearest entries by key
 * alone. That may cut the last key's ties short at the wrong end, so those are read again by turn.
 */
function nearest(
  direction: 'down' | 'up',
  condition: string,
  count: string,
  entries = ENTRIES,
): string {
  const [keys, turns, edge] =
    direction === 'down' ? ['DESC', 'ASC', 'min'] : ['ASC', 'DESC', 'max'];
  const lastKey = `(SELECT ${edge}(sort_key) FROM by_key)`;
  return `
    WITH by_key AS (${entries} AND ${condition} ORDER BY sort_key ${keys} LIMIT ${count})
    SELECT * FROM by_key WHERE sort_key <> ${lastKey}
    UNION ALL (${entries} AND sort_key = ${lastKey} ORDER BY turn ${turns} LIMIT ${count})`;
}

export const REVERSED: Order = {
  orderBy: 'sort_key DESC, turn',
  backwards: 'sort_key, turn DESC',
  rankAt: 'reversed_rank_at',
  first: (count, entries) => nearest('down', 'true', count, entries),
  aheadOfOwn: (count) => `
    (${ENTRIES} AND sort_key = own.sort_key AND turn < own.turn ORDER BY turn DESC LIMIT ${count})
    UNION ALL (${nearest('up', 'sort_key > own.sort_key', count)})`,
  fromOwn: (count) => `
    (${ENTRIES} AND sort_key = own.sort_key AND turn >= own.turn ORDER BY turn LIMIT ${count})
    UNION ALL (${nearest('down', 'sort_key < own.sort_key', count)})`,
};

/** One statement, so that the rows, their ranks and the total come from one snapshot. */
const ranking = ({ orderBy }: Order, rows: string, firstRank: string) => `
  WITH shown AS (${rows}), first AS MATERIALIZED (SELECT ${firstRank} AS rank)
  SELECT (SELECT coalesce(sum(entries), 0)::int FROM board_spans WHERE ${IN_PERIOD}) AS total,
    (SELECT coalesce(json_agg(ranked ORDER BY rank), '[]') FROM (
      SELECT account_id AS "accountId", sort_key AS "sortKey",
        first.rank - 1 + row_number() OVER (ORDER BY ${orderBy}) AS rank
      FROM shown, first) AS ranked) AS rows`;

const queriesFor = (order: Order) => ({
  /** $3 is the limit, and $4 the offset. */
  top: ranking(
    order,
    `SELECT * FROM (${order.first('$3::int + $4::int', ENTRIES)}) AS e ORDER BY ${order.orderBy} LIMIT $3::int OFFSET $4::int`,
    '$4 + 1',
  ),
  /** $3 is the account, and $4 the range. */
  around: ranking(
    order,
    `SELECT near.* FROM (${ENTRIES} AND account_id = $3) AS own, LATERAL (
       (SELECT * FROM (${order.aheadOfOwn('$4')}) AS e ORDER BY ${order.backwards} LIMIT $4)
       UNION ALL
       (SELECT * FROM (${order.fromOwn('$4 + 1')}) AS e ORDER BY ${order.orderBy} LIMIT $4 + 1)) AS near`,
    `(SELECT ${order.rankAt}($1, $2, sort_key, turn)
      FROM (SELECT * FROM shown ORDER BY ${order.orderBy} LIMIT 1) AS head)`,
  ),
});

export const RANKING_QUERIES = { stored: queriesFor(STORED), reversed: queriesFor(REVERSED) };
