import { Body, HttpCode, Post, UseGuards } from '@nestjs/common';
import { IsInt, IsNumber, IsOptional, IsString, Max, Min } from 'class-validator';
import type { RequestOf, ResponseOf, Standings } from '../../browser/player-api.js';
import type { Play } from '../plays/access/play.js';
import { CurrentPlay, PlayerApi } from '../plays/player-api.js';
import { PlayerLimit } from '../plays/player-limits.js';
import { BoardsService } from './boards.service.js';
import { ScoresService } from './scores/scores.service.js';

class BoardBody {
  @IsString()
  boardId!: string;
}

class ScoreBody extends BoardBody implements RequestOf<'boards/rank'> {
  @IsNumber({}, { message: 'score must be a finite number.' })
  score!: number;
}

class SubmitBody extends ScoreBody implements RequestOf<'boards/submit'> {
  @IsOptional()
  @IsInt()
  madeAt?: number;
}

class TopBody extends BoardBody implements RequestOf<'boards/top'> {
  @Max(100)
  @Min(1)
  @IsInt()
  limit = 10;
}

class AroundMeBody extends BoardBody implements RequestOf<'boards/around-me'> {
  @Max(50)
  @Min(0)
  @IsInt()
  range = 5;
}

class AdoptBody implements RequestOf<'boards/adopt'> {
  @IsString()
  guestTicket!: string;
}

const ScoreLimit = PlayerLimit({
  subject: 'Score',
  limit: 'LIMIT_SCORES_PER_MINUTE',
  window: 'minute',
  advice: 'Submit once, when a round ends.',
});

@PlayerApi('boards')
export class LeaderboardsController {
  constructor(
    private readonly boards: BoardsService,
    private readonly scores: ScoresService,
  ) {}

  @Post('list')
  @HttpCode(200)
  async list(@CurrentPlay() { game }: Play): Promise<ResponseOf<'boards/list'>> {
    return { boards: await this.boards.list(game.id) };
  }

  @Post('submit')
  @HttpCode(200)
  @UseGuards(ScoreLimit)
  submit(
    @CurrentPlay() play: Play,
    @Body() { boardId, score, madeAt }: SubmitBody,
  ): Promise<ResponseOf<'boards/submit'>> {
    return this.scores.submit(play, boardId, score, madeAt);
  }

  @Post('top')
  @HttpCode(200)
  top(@CurrentPlay() play: Play, @Body() { boardId, limit }: TopBody): Promise<Standings> {
    return this.scores.top(play, boardId, limit);
  }

  @Post('around-me')
  @HttpCode(200)
  aroundMe(@CurrentPlay() play: Play, @Body() body: AroundMeBody): Promise<Standings> {
    return this.scores.aroundMe(play, body.boardId, body.range);
  }

  @Post('rank')
  @HttpCode(200)
  async rank(
    @CurrentPlay() play: Play,
    @Body() { boardId, score }: ScoreBody,
  ): Promise<ResponseOf<'boards/rank'>> {
    return { rank: await this.scores.rankOf(play, boardId, score) };
  }

  @Post('adopt')
  @HttpCode(200)
  async adopt(
    @CurrentPlay() play: Play,
    @Body() { guestTicket }: AdoptBody,
  ): Promise<ResponseOf<'boards/adopt'>> {
    return { adopted: await this.scores.adopt(play, guestTicket) };
  }
}
