import { Injectable } from '@nestjs/common';
import { Clock } from '../../../platform/clock.js';
import { Database } from '../../../platform/database/database.js';
import type { Play } from '../../plays/access/play.js';
import { BoardsService } from '../boards.service.js';
import { HELD_FOR } from './held-scores.service.js';
import { hasBrowserScores, periodKeysAt } from './periods.js';

/** The version whose rules count for a play, if it is not the live one. */
export const previewedIn = ({ preview, versionId }: Play) => (preview ? versionId : null);

/** The boards that a Game's rules name, and that take scores from them alone. */
@Injectable()
export class VerifiedScoresService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly boards: BoardsService,
  ) {}

  /** False if the Game has no such board. */
  async record(
    gameId: string,
    boardId: string,
    player: { accountId?: string; previewPlayerId?: string },
    score: number,
    madeAt: Date,
  ): Promise<boolean> {
    const { accountId = null, previewPlayerId = null } = player;
    const kept = await this.database.query(
      'SELECT best FROM submit_score($1, $2, $3, $4, $5, $6, $7)',
      [
        gameId,
        boardId,
        periodKeysAt(madeAt),
        score,
        accountId,
        previewPlayerId,
        this.clock.fromNow(HELD_FOR),
      ],
    );
    return kept.length > 0;
  }

  async namedFor(play: Play): Promise<string[]> {
    const [row] = await this.database.query<{ ids: string[] }>(
      'SELECT boards_of_rules($1, $2) AS ids',
      [play.game.id, previewedIn(play)],
    );
    return row?.ids ?? [];
  }

  async standingOf(gameId: string): Promise<{ boardId: string; hasBrowserScores: boolean }[]> {
    return (await this.boards.inOrder(gameId)).map((board) => ({
      boardId: board.boardId,
      hasBrowserScores: hasBrowserScores(board, this.clock.now()),
    }));
  }
}
