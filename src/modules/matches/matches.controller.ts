import { Body, HttpCode, Post, Res, UseGuards } from '@nestjs/common';
import {
  IsBoolean,
  IsIn,
  IsInt,
  IsOptional,
  IsString,
  IsUUID,
  Matches,
  MaxLength,
} from 'class-validator';
import type { FastifyReply } from 'fastify';
import type { MatchSnapshot, MatchWish } from '../../browser/match-protocol.js';
import type { RequestOf, ResponseOf } from '../../browser/player-api.js';
import { Clock, DAY } from '../../platform/clock.js';
import { Signer } from '../../platform/signer.js';
import type { Play } from '../plays/access/play.js';
import { CurrentPlay, PlayerApi } from '../plays/player-api.js';
import { PlayerLimit } from '../plays/player-limits.js';
import { HoldersService } from './holders.service.js';
import { MatchEntryService } from './match-entry.service.js';
import { MatchesService } from './matches.service.js';
import { WATCH_KEY } from './watch-key.js';

class TabBody implements RequestOf<'matches/mine'> {
  @IsOptional()
  @MaxLength(64)
  tab?: string;
}

class EnterBody extends TabBody implements RequestOf<'matches/enter'> {
  @IsIn(['create', 'quickMatch', 'join'])
  how!: MatchWish['how'];

  @IsOptional()
  @MaxLength(100, { message: "Give the match's code as a string." })
  code?: string;

  @IsOptional()
  @IsInt({ message: 'players must be a whole number.' })
  players?: number;

  @IsOptional()
  @IsString()
  options?: string;

  @IsOptional()
  @IsBoolean()
  practice?: boolean;
}

class MatchBody extends TabBody implements RequestOf<'matches/open'> {
  @IsUUID(undefined, { message: "Give a match's id, as mine() lists it." })
  matchId!: string;
}

class MoveBody extends MatchBody implements RequestOf<'matches/move'> {
  @MaxLength(100, { message: 'The name of a move must be a string of at most 100 characters.' })
  name!: string;

  @IsOptional()
  @IsString()
  argument?: string;

  @IsInt()
  after!: number;

  @Matches(/^[\w-]{1,64}$/)
  key!: string;
}

const EntryLimit = PlayerLimit({
  subject: 'Match entry',
  limit: 'LIMIT_MATCH_ENTRIES_PER_HOUR',
  window: 'hour',
});
const MoveLimit = PlayerLimit({
  subject: 'Move',
  limit: 'LIMIT_MOVES_PER_MINUTE',
  window: 'minute',
  advice: 'Matches are for turns. Use a room for action.',
});

/** A validated body holds null where JSON had it, and the services take that as left out. */
const given = <Body extends object>(body: Body) =>
  Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null)) as Body;

@PlayerApi('matches')
export class MatchesController {
  constructor(
    private readonly clock: Clock,
    private readonly signer: Signer,
    private readonly holders: HoldersService,
    private readonly entry: MatchEntryService,
    private readonly matches: MatchesService,
  ) {}

  @Post('enter')
  @HttpCode(200)
  @UseGuards(EntryLimit)
  async enter(
    @CurrentPlay() play: Play,
    @Body() body: EnterBody,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ResponseOf<'matches/enter'>> {
    const holder = await this.holders.entering(play, reply, body.tab);
    return this.watched(await this.entry.enter(play, holder, given(body)));
  }

  @Post('open')
  @HttpCode(200)
  async open(
    @CurrentPlay() play: Play,
    @Body() { matchId, tab }: MatchBody,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ResponseOf<'matches/open'>> {
    return this.watched(
      await this.matches.open(play, await this.holders.idIn(play, reply, tab), matchId),
    );
  }

  @Post('move')
  @HttpCode(200)
  @UseGuards(MoveLimit)
  async move(
    @CurrentPlay() play: Play,
    @Body() body: MoveBody,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<MatchSnapshot> {
    return this.matches.move(play, await this.holders.idIn(play, reply, body.tab), given(body));
  }

  @Post('resign')
  @HttpCode(200)
  async resign(
    @CurrentPlay() play: Play,
    @Body() { matchId, tab }: MatchBody,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<MatchSnapshot> {
    return this.matches.resign(play, await this.holders.idIn(play, reply, tab), matchId);
  }

  @Post('mine')
  @HttpCode(200)
  async mine(
    @CurrentPlay() play: Play,
    @Body() { tab }: TabBody,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ResponseOf<'matches/mine'>> {
    return { matches: await this.matches.mine(play, await this.holders.idIn(play, reply, tab)) };
  }

  private watched(match: MatchSnapshot): ResponseOf<'matches/open'> {
    const claims = { matchId: match.id, seat: match.me };
    return { match, watchKey: this.signer.sign(WATCH_KEY, claims, this.clock.fromNow(DAY)) };
  }
}
