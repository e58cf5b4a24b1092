import type { Board, Standings, Submission } from '../../../../../browser/player-api.js';
import type { TestPlayer } from '../../../../../browser/playtest-protocol.js';

/** HTML with no Game may name any board. */
const MAX_BOARDS = 100;

interface Entry {
  player: TestPlayer;
  score: number;
}

/** Leaderboards that hold only the playtest's own scores. */
export class ScratchBoards {
  /** Each board's entries, best first. */
  private readonly boards = new Map<string, Entry[]>();

  submit(player: TestPlayer, boardId: string, score: number, sort: Board['sort']): Submission {
    const sign = sort === 'asc' ? 1 : -1;
    const entries = this.boards.get(boardId) ?? [];
    const earlier = entries.find((entry) => entry.player === player);
    const isNewBest = !earlier || sign * (score - earlier.score) < 0;
    const own = isNewBest ? { player, score } : earlier;
    // The sort is stable, so the earlier score wins a tie.
    const sorted = isNewBest
      ? [...entries.filter((entry) => entry !== earlier), own].sort(
          (a, b) => sign * (a.score - b.score),
        )
      : entries;
    if (entries.length > 0 || this.boards.size < MAX_BOARDS) this.boards.set(boardId, sorted);
    const ranked = sorted.filter((entry) => entry === own || !entry.player.isGuest);
    return { best: own.score, isNewBest, rank: ranked.indexOf(own) + 1, recorded: !player.isGuest };
  }

  standings(viewer: TestPlayer, boardId: string): Standings {
    const entries = (this.boards.get(boardId) ?? [])
      .filter(({ player }) => !player.isGuest)
      .map(({ player, score }, index) => ({
        rank: index + 1,
        score,
        playerId: player.id,
        displayName: player.displayName,
        isMe: player === viewer,
      }));
    return { entries, total: entries.length };
  }
}
