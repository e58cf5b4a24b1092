import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { MatchSeat } from './match-seat.entity.js';
import { MatchStore } from './match-store.service.js';
import { Match } from './match.entity.js';
import { MatchesReadModel } from './matches.read-model.js';
import { SeatingService } from './seating.service.js';

/** The rest are taken at the next request. */
const MAX_AT_ONCE = 50;

/** An account has one seat in a match, and one scored try in a day. */
const CAN_MOVE = `
  NOT EXISTS (SELECT FROM match_seats WHERE holder = $2 AND match_id = seat.match_id)
  AND NOT EXISTS (SELECT FROM match_seats WHERE holder = $2 AND game_id = seat.game_id AND daily_on = seat.daily_on)`;

@Injectable()
export class GuestSeatsService {
  constructor(
    private readonly database: Database,
    private readonly readModel: MatchesReadModel,
    private readonly store: MatchStore,
    private readonly seating: SeatingService,
  ) {}

  /** Gives a guest's seats to an account, with the scores and achievements of those that are over. True if none is left. */
  async adopt(guest: string, accountId: string): Promise<boolean> {
    const seats = await this.database.query<{ matchId: string; canMove: boolean }>(
      `SELECT match_id AS "matchId", ${CAN_MOVE} AS "canMove" FROM match_seats seat
       WHERE holder = $1 ORDER BY 2 DESC, is_open DESC, joined_at DESC LIMIT $3`,
      [guest, accountId, MAX_AT_ONCE],
    );
    const movable = seats.filter(({ canMove }) => canMove);
    for (const { matchId } of movable) await this.move(matchId, guest, accountId);
    return movable.length === seats.length && seats.length < MAX_AT_ONCE;
  }

  private move(matchId: string, guest: string, accountId: string): Promise<void> {
    return this.seating.asPlayer({ id: accountId }, async () => {
      const row = await this.database.lock(Match, { id: matchId });
      const [moved] = await this.database.query<Pick<MatchSeat, 'number'>>(
        `WITH moved AS (
           UPDATE match_seats seat SET holder = $2, account_id = $3, address = NULL
           WHERE holder = $1 AND match_id = $4 AND ${CAN_MOVE} RETURNING number)
         SELECT number FROM moved`,
        [guest, accountId, accountId, matchId],
      );
      const match = row && moved && (await this.readModel.find('id', matchId));
      if (!match) return;
      await this.seating.touch(match);
      await this.store.reward(
        match,
        match.seats.filter(({ number }) => number === moved.number),
      );
    });
  }
}
