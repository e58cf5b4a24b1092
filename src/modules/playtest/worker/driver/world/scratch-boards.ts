import type { Board, Standings, Submission } from '../../../../../browser/player-api.js';
import type { PlaytestSetup, TestPlayer } from '../../../../../browser/playtest-protocol.js';
import { periodKeysAt } from '../../../../leaderboards/scores/periods.js';
import { TokenBucket } from '../../../../rooms/token-bucket.js';
import { Refusal } from './refusal.js';

/** HTML with no Game may name any board. */
const MAX_PERIODS = 100;
const ANY_BOARD = { sort: 'desc', period: 'alltime' } as const;

export interface BoardVisitor {
  player: TestPlayer;
  /** On the Game's clock. */
  currentDate: number;
}

interface Entry {
  player: TestPlayer;
  score: number;
}

/** Leaderboards that hold only the playtest's own scores. They have the real ones' periods and limits. */
export class ScratchBoards {
  /** The entries of each board's periods, best first. */
  private readonly periods = new Map<string, Entry[]>();
  private readonly allowances = new Map<BoardVisitor, TokenBucket>();

  constructor(private readonly setup: Pick<PlaytestSetup, 'boards' | 'scoresPerMinute'>) {}

  find(boardId: string): Pick<Board, 'sort' | 'period'> | undefined {
    const { boards } = this.setup;
    return boards ? boards.find((board) => board.boardId === boardId) : ANY_BOARD;
  }

  /** For a score from the Game. One from its rules has no limit. */
  submit(visitor: BoardVisitor, boardId: string, score: number): Submission {
    const { scoresPerMinute = 60 } = this.setup;
    const clock = { now: () => new Date(visitor.currentDate) };
    const allowance =
      this.allowances.get(visitor) ?? new TokenBucket(scoresPerMinute / 60, clock, 60);
    this.allowances.set(visitor, allowance);
    if (allowance.take()) return this.record(visitor, boardId, score);
    const message = `A player can submit ${scoresPerMinute} scores a minute. Submit once, when a round ends.`;
    throw new Refusal({ code: 'rate_limited', message });
  }

  record(visitor: BoardVisitor, boardId: string, score: number): Submission {
    const { player } = visitor;
    const { key, sort, entries } = this.periodOf(visitor, boardId);
    const sign = sort === 'asc' ? 1 : -1;
    const earlier = entries.find((entry) => entry.player === player);
    const isNewBest = !earlier || sign * (score - earlier.score) < 0;
    const own = isNewBest ? { player, score } : earlier;
    // The sort is stable, so the earlier score wins a tie.
    const sorted = isNewBest
      ? [...entries.filter((entry) => entry !== earlier), own].sort(
          (a, b) => sign * (a.score - b.score),
        )
      : entries;
    if (entries.length > 0 || this.periods.size < MAX_PERIODS) this.periods.set(key, sorted);
    const ranked = sorted.filter((entry) => entry === own || !entry.player.isGuest);
    return { best: own.score, isNewBest, rank: ranked.indexOf(own) + 1, recorded: !player.isGuest };
  }

  top(viewer: BoardVisitor, boardId: string, limit: number): Standings {
    const entries = this.standings(viewer, boardId);
    return { entries: entries.slice(0, limit), total: entries.length };
  }

  aroundMe(viewer: BoardVisitor, boardId: string, range: number): Standings {
    const entries = this.standings(viewer, boardId);
    const own = entries.find(({ isMe }) => isMe);
    const near = entries.filter(({ rank }) => own && Math.abs(rank - own.rank) <= range);
    return { entries: near, total: entries.length };
  }

  private standings(viewer: BoardVisitor, boardId: string): Standings['entries'] {
    return this.periodOf(viewer, boardId)
      .entries.filter(({ player }) => !player.isGuest)
      .map(({ player, score }, index) => ({
        rank: index + 1,
        score,
        playerId: player.id,
        displayName: player.displayName,
        isMe: player === viewer.player,
      }));
  }

  private periodOf({ currentDate }: BoardVisitor, boardId: string) {
    const board = this.find(boardId);
    if (!board) {
      const message = 'This Game has no such leaderboard. Define it with set_game_leaderboards.';
      throw new Refusal({ code: 'not_found', message });
    }
    const key = `${periodKeysAt(new Date(currentDate))[board.period]} ${boardId}`;
    return { key, sort: board.sort, entries: this.periods.get(key) ?? [] };
  }
}
