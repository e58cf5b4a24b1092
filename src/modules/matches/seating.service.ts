import { Injectable } from '@nestjs/common';
import { Clock, utcDay } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { NOT_BEGUN } from '../rules/referee.js';
import type { Holder } from './holder.js';
import { MatchSeat } from './match-seat.entity.js';
import { emptySeats } from './match-state.js';
import { MatchStore } from './match-store.service.js';
import { Match } from './match.entity.js';
import { MatchErrors } from './matches.errors.js';
import { MatchesReadModel } from './matches.read-model.js';
import type { StoredMatch } from './matches.read-model.js';

export type NewMatch = Pick<
  Match,
  'id' | 'gameId' | 'versionId' | 'code' | 'isPreview' | 'isDaily' | 'pool' | 'terms'
>;

/** Gives players their seats. Locks are taken in this order: the player, the pool, the match. */
@Injectable()
export class SeatingService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly readModel: MatchesReadModel,
    private readonly store: MatchStore,
  ) {}

  /** Returns the id of today's try or of the pool's waiting match, or else of `wanted`, which it creates. */
  enter(holder: Holder, wanted: NewMatch): Promise<string> {
    const { gameId, pool } = wanted;
    const dailyOn = wanted.isDaily && !wanted.terms.isPractice ? wanted.terms.day : null;
    return this.asPlayer(holder, async () => {
      const today = dailyOn && (await this.seats.findOneBy({ holder: holder.id, gameId, dailyOn }));
      if (today && (await this.readModel.find('id', today.matchId))) return today.matchId;
      if (today) await this.matches.delete(today.matchId);
      if (pool) await this.database.lockName(`match pool ${pool}`);
      const waiting = pool && (await this.lock('pool', pool));
      if (waiting) return this.seat(holder, waiting);

      await this.makeRoom(holder, gameId);
      const { state, views, ...standing } = NOT_BEGUN;
      const status = 'waiting' as const;
      await this.matches.insert({
        ...wanted,
        revision: 1,
        secrets: { state, views },
        standing,
        status,
        lastMoves: {},
        movedAt: this.clock.now(),
        expiresAt: this.store.expiryOf({ ...wanted, status }),
      });
      await this.addSeat(holder, wanted, 1, dailyOn);
      return wanted.id;
    });
  }

  join(holder: Holder, matchId: string): Promise<string> {
    return this.asPlayer(holder, async () => {
      const match = await this.lock('id', matchId);
      if (!match) throw MatchErrors.unknownMatch();
      return this.seat(holder, match);
    });
  }

  /** Frees a seat in a match that has not begun. False if the match has changed since it was read. */
  giveUp({ id, revision, seats }: StoredMatch, number: number): Promise<boolean> {
    return this.database.transaction(async () => {
      if (!(await this.database.lock(Match, { id, revision }, 'delete'))) return false;
      if (seats.length === 1) await this.matches.delete(id);
      else await this.seats.delete({ matchId: id, number });
      await this.touch({ id, revision });
      return true;
    });
  }

  /** Tells the players of a change of seats, and makes a step that is under way start again. */
  async touch(
    { id, revision }: Pick<Match, 'id' | 'revision'>,
    more: Partial<Pick<Match, 'pool' | 'expiresAt'>> = {},
  ) {
    await this.matches.update(id, { revision: revision + 1, ...more });
    await this.store.announce({ id, revision: revision + 1 });
  }

  asPlayer<Result>({ id }: Pick<Holder, 'id'>, work: () => Promise<Result>): Promise<Result> {
    return this.database.transaction(async () => {
      await this.database.lockName(`matches of ${id}`);
      return work();
    });
  }

  /** One that has expired gives up its place in the pool. */
  private async lock(column: 'id' | 'pool', value: string): Promise<StoredMatch | undefined> {
    const row = await this.database.lock(Match, { [column]: value });
    const match = row ? await this.readModel.find('id', row.id) : undefined;
    if (row && !match) await this.matches.update(row.id, { pool: null });
    return match;
  }

  private async seat(holder: Holder, match: StoredMatch): Promise<string> {
    if (match.seats.some((seat) => seat.holder === holder.id)) return match.id;
    const [number, next] = match.status === 'waiting' ? emptySeats(match) : [];
    if (!number) throw MatchErrors.matchFull();
    await this.makeRoom(holder, match.gameId);
    await this.addSeat(holder, match, number, null);
    await this.touch(match, {
      pool: next ? match.pool : null,
      expiresAt: this.store.expiryOf(match),
    });
    return match.id;
  }

  /** A Game may start a match at each load. So at the limit, the idlest that nobody else is in gives way. */
  private async makeRoom({ id, address }: Holder, gameId: string): Promise<void> {
    const { LIMIT_MATCHES_PER_PLAYER: limit, LIMIT_MATCHES_PER_ADDRESS: shared } = this.settings;
    if (address && (await this.seats.countBy({ address })) >= shared)
      throw MatchErrors.tooManyMatches({ limit: shared, isAddress: true });
    if ((await this.seats.countBy({ holder: id, gameId, isOpen: true })) < limit) return;

    const open = (await this.readModel.ofGame(id, gameId)).filter(
      ({ position, me }) => !position.result && !position.left.includes(me),
    );
    if (open.length < limit) return;
    const today = utcDay(this.clock.now());
    const idlest = open.findLast(
      ({ seats, terms, isDaily }) => seats.length === 1 && !(isDaily && terms.day === today),
    );
    const locked = idlest && (await this.lock('id', idlest.id));
    if (locked?.seats.length !== 1) throw MatchErrors.tooManyMatches({ limit, isAddress: false });
    await this.matches.delete(locked.id);
  }

  private async addSeat(holder: Holder, match: NewMatch, number: number, dailyOn: string | null) {
    await this.seats.insert({
      matchId: match.id,
      number,
      gameId: match.gameId,
      holder: holder.id,
      accountId: holder.accountId,
      address: holder.address,
      isOpen: true,
      dailyOn,
      joinedAt: this.clock.now(),
    });
  }

  private get matches() {
    return this.database.repository(Match);
  }

  private get seats() {
    return this.database.repository(MatchSeat);
  }
}
