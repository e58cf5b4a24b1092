import { Body, HttpCode, Post } from '@nestjs/common';
import { IsOptional, IsString } from 'class-validator';
import type { BoardPanel, RequestOf } from '../../../browser/player-api.js';
import { Clock } from '../../../platform/clock.js';
import { toStorable } from '../../../platform/text.js';
import { publicNameOf } from '../../accounts/display-name.js';
import type { Play } from '../../plays/access/play.js';
import { CurrentPlay, PlayerApi } from '../../plays/player-api.js';
import { definitionOf } from '../leaderboard.entity.js';
import { LeaderboardErrors } from '../leaderboards.errors.js';
import { hasBrowserScores } from '../scores/periods.js';
import { scoreOf } from '../scores/place.js';
import { ScoresService } from '../scores/scores.service.js';
import { previewedIn } from '../scores/verified-scores.service.js';
import { PanelReadModel } from './panel.read-model.js';

class PanelBody implements RequestOf<'boards/panel'> {
  @IsOptional()
  @IsString()
  boardId?: string;
}

/** The boards beside the Game, which every page view and every new best score reads. */
@PlayerApi('boards')
export class PanelController {
  constructor(
    private readonly clock: Clock,
    private readonly readModel: PanelReadModel,
    private readonly scores: ScoresService,
  ) {}

  @Post('panel')
  @HttpCode(200)
  async panel(@CurrentPlay() play: Play, @Body() { boardId = '' }: PanelBody): Promise<BoardPanel> {
    const accountId = play.account?.id ?? null;
    const wanted = boardId ? toStorable(boardId) : null;
    const {
      boards: stored,
      named,
      rows,
      total,
    } = await this.readModel.read(play.game.id, wanted, accountId, previewedIn(play));
    const boards = stored.map((one) => {
      const isVerified = named.includes(one.boardId) && !hasBrowserScores(one, this.clock.now());
      return { ...definitionOf(one), ...(isVerified && { isVerified }) };
    });
    const board = stored.find((one) => !boardId || one.boardId === boardId);
    if (!board) {
      if (!boardId) return { boards, rows: [], total: 0 };
      throw LeaderboardErrors.unknownBoard({ boardId, known: boards.map((one) => one.boardId) });
    }
    if (play.preview) {
      const scratch = await this.scores.top(play, board.boardId, 1);
      return { boards, rows: scratch.entries, total: scratch.total };
    }
    return {
      boards,
      rows: rows.map((row) => ({
        rank: row.rank,
        score: scoreOf(board, row.sortKey),
        displayName: publicNameOf(row),
        isMe: row.accountId === accountId,
      })),
      total,
    };
  }
}
