import { Body, HttpCode, Post } from '@nestjs/common';
import { ArrayMaxSize, IsArray, IsString } from 'class-validator';
import type { RequestOf, ResponseOf } from '../../browser/player-api.js';
import type { Play } from '../plays/access/play.js';
import { CurrentPlay, PlayerApi } from '../plays/player-api.js';
import { MAX_KEPT } from './achievement-arguments.js';
import { UnlocksService } from './unlocks.service.js';

class UnlockBody implements RequestOf<'achievements/unlock'> {
  @IsString()
  key!: string;
}

class ListBody implements RequestOf<'achievements/list'> {
  @IsString({ each: true })
  @ArrayMaxSize(MAX_KEPT)
  @IsArray()
  held: string[] = [];
}

/** Each call takes one statement, and a player can store only one row for each achievement. */
@PlayerApi('achievements')
export class AchievementsController {
  constructor(private readonly unlocks: UnlocksService) {}

  @Post('unlock')
  @HttpCode(200)
  unlock(
    @CurrentPlay() play: Play,
    @Body() { key }: UnlockBody,
  ): Promise<ResponseOf<'achievements/unlock'>> {
    return this.unlocks.unlock(play, key);
  }

  @Post('list')
  @HttpCode(200)
  async list(
    @CurrentPlay() play: Play,
    @Body() { held }: ListBody,
  ): Promise<ResponseOf<'achievements/list'>> {
    return { achievements: await this.unlocks.list(play, held) };
  }
}
