import { Injectable } from '@nestjs/common';
import type { ResponseOf, Standings } from '../../../browser/player-api.js';
import type { AccountActor } from '../../../platform/actor.js';
import { Clock, DAY, utcDay } from '../../../platform/clock.js';
import { Database } from '../../../platform/database/database.js';
import { readPage } from '../../../platform/paging.js';
import { isStorable } from '../../../platform/text.js';
import { AccountsService } from '../../accounts/accounts.service.js';
import { publicNameOf } from '../../accounts/display-name.js';
import type { GameReference } from '../../games/game-arguments.js';
import { PlayTicketsService } from '../../plays/access/play-tickets.service.js';
import type { Play } from '../../plays/access/play.js';
import { PLAYER_ID, PlayerIdsService } from '../../plays/access/player-ids.service.js';
import { PolicyService } from '../../policy/policy.service.js';
import { BoardsService } from '../boards.service.js';
import type { Leaderboard } from '../leaderboard.entity.js';
import { LeaderboardErrors } from '../leaderboards.errors.js';
import { EntriesService } from './entries.service.js';
import type { Ranking } from './entries.service.js';
import { HELD_FOR, HeldScoresService } from './held-scores.service.js';
import { daysOf, firstDayOf, periodKeyOn, periodKeysAt } from './periods.js';
import { scoreOf } from './place.js';
import type { RankedPeriod } from './place.js';
import { previewedIn, VerifiedScoresService } from './verified-scores.service.js';

interface KeptBest {
  best: number;
  isNewBest: boolean;
  rank: number;
  periodKey: string;
}

/** How late a score may arrive. The browser's outbox keeps one for as long. */
const MAX_DAYS_LATE = 30;

/** The boards as a play, or their Creator, sees them. */
@Injectable()
export class ScoresService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly accounts: AccountsService,
    private readonly policy: PolicyService,
    private readonly playerIds: PlayerIdsService,
    private readonly tickets: PlayTicketsService,
    private readonly boards: BoardsService,
    private readonly entries: EntriesService,
    private readonly held: HeldScoresService,
    private readonly verified: VerifiedScoresService,
  ) {}

  /** A score that comes late says when it was made, and counts in the period of that time. */
  async submit(
    play: Play,
    boardId: string,
    score: number,
    madeAt?: number,
  ): Promise<ResponseOf<'boards/submit'>> {
    const now = this.clock.now().getTime();
    const time = Math.min(madeAt ?? now, now);
    if (now - time > MAX_DAYS_LATE * DAY) {
      throw LeaderboardErrors.scoreTooOld({ days: MAX_DAYS_LATE });
    }
    const kept = isStorable(boardId) && (await this.keepBest(play, boardId, score, new Date(time)));
    if (!kept && (await this.verified.namedFor(play)).includes(boardId))
      throw LeaderboardErrors.verifiedBoard({ boardId });
    if (!kept) return this.boards.refuseUnknown(play.game.id, boardId);
    const periodEnded = !Object.values(periodKeysAt(new Date(now))).includes(kept.periodKey);
    return {
      best: kept.best,
      isNewBest: kept.isNewBest,
      rank: play.preview ? 1 : kept.rank,
      recorded: !play.player.isGuest,
      ...(periodEnded && { periodEnded }),
    };
  }

  top(play: Play, boardId: string, limit: number): Promise<Standings> {
    return this.standings(play, boardId, (period) => this.entries.top(period, limit));
  }

  aroundMe(play: Play, boardId: string, range: number): Promise<Standings> {
    const accountId = play.account?.id ?? null;
    return this.standings(play, boardId, (period) => this.entries.around(period, accountId, range));
  }

  /** The rank of the player's entry, or the rank that a guest's score would take. */
  async rankOf(
    { game, account, preview }: Play,
    boardId: string,
    score: number,
  ): Promise<number | null> {
    const board = await this.boards.require(game.id, boardId);
    if (preview) return 1;
    const period = this.currentPeriodOf(board);
    if (account) return (await this.entries.around(period, account.id, 0)).rows[0]?.rank ?? null;
    return this.entries.rankOfNew(period, board.storedSort === 'asc' ? score : -score);
  }

  /** Takes over an earlier guest play's scores. Each keeps the period and turn in which it was made. */
  async adopt(play: Play, guestTicket: string): Promise<number> {
    const guest = play.preview ? null : this.tickets.guestPlayId(guestTicket, play);
    if (!guest) return 0;
    const { account, game } = play;
    return this.database.transaction(async () => {
      const boards = await (account ? this.boards.lockAll(game.id) : this.boards.inOrder(game.id));
      const closed = await this.verified.namedFor(play);
      let adopted = 0;
      for (const place of await this.held.release(guest)) {
        const board = boards.find(({ id }) => id === place.leaderboardId);
        if (!board || closed.includes(board.boardId)) continue;
        if (account) await this.boards.noteBrowserScore(board, utcDay(this.clock.now()));
        if (account) await this.entries.improve(place, account.id, board);
        else await this.held.improve(place, play.id, board);
        adopted++;
      }
      return adopted;
    });
  }

  /** The period that `date` is in, or else the current one. */
  async listForCreator(
    actor: AccountActor,
    reference: GameReference,
    boardId: string,
    pageNumber: number,
    date?: string,
  ) {
    const {
      game: { id: gameId },
    } = await this.policy.authorize(actor, 'read', reference);
    const board = await this.boards.require(gameId, boardId);
    const periodKey = periodKeyOn(board, date, this.clock.now());
    const shown = { leaderboardId: board.id, periodKey, isReversed: board.isReversed };
    let total = 0;
    const page = await readPage(pageNumber, async ({ skip, take }) => {
      const ranking = await this.entries.top(shown, take, skip);
      total = ranking.total;
      return this.named(board, ranking.rows);
    });
    return { gameId, boardId, page, total, period: await this.describePeriod(board, periodKey) };
  }

  /** Takes a player's entry out of the current period. */
  remove(actor: AccountActor, reference: GameReference, boardId: string, playerId: string) {
    return this.policy.change(actor, 'edit', reference, async ({ id: gameId }) => {
      const board = await this.boards.require(gameId, boardId, { lock: true });
      const accountId = PLAYER_ID.test(playerId) && this.playerIds.accountIdOf(gameId, playerId);
      const removed =
        accountId !== false && (await this.entries.remove(this.currentPeriodOf(board), accountId));
      return { gameId, boardId, removed };
    });
  }

  /** Undefined if the Game has no such board, or its rules name it. */
  private async keepBest(play: Play, boardId: string, score: number, madeAt: Date) {
    const [accountId, holder] = play.preview ? [null, play.player.id] : [play.account?.id, play.id];
    const [kept] = await this.database.query<KeptBest>(
      `SELECT best, is_new_best AS "isNewBest", rank, in_period AS "periodKey"
       FROM submit_browser_score($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
      [
        play.game.id,
        boardId,
        periodKeysAt(madeAt),
        score,
        accountId,
        holder,
        this.clock.fromNow(HELD_FOR),
        previewedIn(play),
        utcDay(this.clock.now()),
      ],
    );
    return kept;
  }

  private async standings(
    play: Play,
    boardId: string,
    read: (period: RankedPeriod) => Promise<Ranking>,
  ): Promise<Standings> {
    const board = await this.boards.require(play.game.id, boardId);
    if (play.preview) return this.scratchStandings(play, board);
    const { rows, total } = await read(this.currentPeriodOf(board));
    const entries = await this.named(board, rows);
    return {
      entries: entries.map((entry) => ({ ...entry, isMe: entry.playerId === play.player.id })),
      total,
    };
  }

  private async describePeriod(board: Leaderboard, periodKey: string) {
    if (board.period === 'alltime') return null;
    const { earlier, later } = await this.entries.neighboursOf(board, periodKey);
    return {
      ...daysOf(board, periodKey),
      earlier: earlier && firstDayOf(earlier),
      later: later && firstDayOf(later),
    };
  }

  private async named(board: Leaderboard, rows: Ranking['rows']) {
    const players = await this.accounts.byId(rows.map(({ accountId }) => accountId));
    return rows.map(({ accountId, sortKey, rank }) => ({
      rank,
      score: scoreOf(board, sortKey),
      playerId: this.playerIds.idOf(board.gameId, accountId),
      displayName: publicNameOf(players.get(accountId)),
    }));
  }

  /** A preview's player has the board to themselves. */
  private async scratchStandings({ player }: Play, board: Leaderboard): Promise<Standings> {
    const place = await this.held.find(this.currentPeriodOf(board), player.id);
    if (!place) return { entries: [], total: 0 };
    const { id: playerId, displayName } = player;
    const score = scoreOf(board, place.sortKey);
    return { entries: [{ rank: 1, score, playerId, displayName, isMe: true }], total: 1 };
  }

  private currentPeriodOf({ id, period, isReversed }: Leaderboard): RankedPeriod {
    return { leaderboardId: id, periodKey: periodKeysAt(this.clock.now())[period], isReversed };
  }
}
