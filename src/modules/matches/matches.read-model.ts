import { Injectable } from '@nestjs/common';
import { Clock } from '../../platform/clock.js';
import { Database } from '../../platform/database/database.js';
import { prepared } from '../../platform/database/prepared.js';
import { publicNameOf } from '../accounts/display-name.js';
import type { MatchSeat } from './match-seat.entity.js';
import type { MatchState, SeatedPlayer, Standing } from './match-state.js';
import { Match } from './match.entity.js';

export type Seat = SeatedPlayer & Pick<MatchSeat, 'holder' | 'accountId'>;
export type StoredMatch = Omit<Match, 'secrets' | 'standing'> &
  Omit<MatchState, 'seats'> & { seats: Seat[] };
export type ListedMatch = Standing &
  Pick<Match, 'gameId' | 'versionId' | 'isDaily' | 'unreportedFaults'> & { me: number };

type SeatRow = Omit<Seat, 'isGuest' | 'displayName'> & {
  account?: { displayName: string; suspendedAt: string | null } | null;
};
type Row = Match & { seats: SeatRow[]; me: number };

const SEATS = `(
  SELECT coalesce(json_agg(json_build_object('number', number, 'holder', holder, 'accountId', account_id,
    'account', (SELECT json_build_object('displayName', display_name, 'suspendedAt', suspended_at)
      FROM accounts WHERE id = account_id)) ORDER BY number), '[]')
  FROM match_seats WHERE match_id = m.id) AS seats`;

/** A match is gone once it has expired, or its version has been deleted. `$1` is the time. */
const IS_THERE = 'm.expires_at > $1 AND EXISTS (SELECT FROM versions WHERE id = m.version_id)';

const listSql = (seats: string, condition = 'true') => `
  SELECT m.id, m.code, m.terms, m.standing, m.deadline, m.game_id AS "gameId",
    m.version_id AS "versionId", m.unreported_faults AS "unreportedFaults",
    m.is_preview AS "isPreview", m.is_daily AS "isDaily", own.number AS me, ${SEATS}
  FROM (${seats}) AS own JOIN matches m ON m.id = own.match_id
  WHERE ${IS_THERE} AND ${condition} ORDER BY m.moved_at DESC, m.id`;

const OWN_SEATS = 'SELECT match_id, number FROM match_seats WHERE holder = $2';
const OF_GAME = listSql(
  `(${OWN_SEATS} AND game_id = $3 AND is_open)
   UNION ALL (${OWN_SEATS} AND game_id = $3 AND NOT is_open ORDER BY joined_at DESC LIMIT 10)`,
);
const AWAITING = `${listSql(
  `${OWN_SEATS} AND is_open`,
  `m.standing -> 'turn' @> to_jsonb(own.number) AND (m.terms ->> 'players')::int > 1`,
)} LIMIT 50`;

const named = ({ seats, isPreview }: Row): Seat[] =>
  seats.map(({ account, ...seat }) => {
    const stranger = `${isPreview ? 'Tester' : 'Guest'} ${seat.number}`;
    return {
      ...seat,
      displayName: account ? publicNameOf(account) : stranger,
      isGuest: !account && !isPreview,
    };
  });

/** Reads matches with their players' names, in one statement. */
@Injectable()
export class MatchesReadModel {
  private readonly sql: Record<'id' | 'code', string>;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {
    const by = (column: string) =>
      prepared(
        `SELECT ${database.columnsOf(Match, 'm')}, ${SEATS} FROM matches m WHERE m.${column} = $2 AND ${IS_THERE}`,
      );
    this.sql = { id: by('id'), code: by('code') };
  }

  async find(column: 'id' | 'code', value: string): Promise<StoredMatch | undefined> {
    const [row] = await this.database.query<Row>(this.sql[column], [this.clock.now(), value]);
    if (!row) return undefined;
    const { secrets, standing, ...rest } = row;
    return { ...rest, position: { ...secrets, ...standing }, seats: named(row) };
  }

  /** A player's open matches of one Game, and their last ten others. The latest to change comes first. */
  ofGame(holder: string, gameId: string): Promise<ListedMatch[]> {
    return this.list(OF_GAME, [holder, gameId]);
  }

  /** The matches of any Game in which others wait for this player. */
  awaiting(holder: string): Promise<ListedMatch[]> {
    return this.list(AWAITING, [holder]);
  }

  /** The quick matches that wait in a version which is no longer live. */
  stranded(): Promise<Pick<Match, 'id' | 'revision'>[]> {
    return this.database.query(
      `SELECT id, revision FROM matches m WHERE pool IS NOT NULL AND NOT is_preview
         AND NOT EXISTS (SELECT FROM versions WHERE id = m.version_id AND state = 'live') LIMIT 1000`,
    );
  }

  private async list(sql: string, values: string[]): Promise<ListedMatch[]> {
    const rows = await this.database.query<Row>(sql, [this.clock.now(), ...values]);
    return rows.map((row) => ({ ...row, position: row.standing, seats: named(row) }));
  }
}
