import { Body, Headers, HttpCode, Ip, Post, UseGuards } from '@nestjs/common';
import { IsBoolean, IsIn, IsOptional, Matches } from 'class-validator';
import type { Device } from '../../../browser/observed-play.js';
import type { Likes, RequestOf, ResponseOf } from '../../../browser/player-api.js';
import { VersionsService } from '../../versions/versions.service.js';
import { FrameUrlsService } from '../access/frame-urls.service.js';
import type { Play } from '../access/play.js';
import { CurrentPlay, PlayerApi } from '../player-api.js';
import { PlayerLimit } from '../player-limits.js';
import { LastPlaysService } from './last-plays.service.js';
import { LikesService } from './likes.service.js';
import { DEVICES } from './observed-play.js';
import { PlayLogService } from './play-log.service.js';

class StartBody implements RequestOf<'start'> {
  @Matches(/^[\w-]{16,64}$/, { message: 'guestId must be 16 to 64 letters, digits and hyphens.' })
  guestId!: string;

  @IsOptional()
  @IsIn(DEVICES)
  device?: Device;
}

class LikeBody implements RequestOf<'like'> {
  @IsBoolean()
  liked!: boolean;
}

/** Each load of the page is a new play, so here a guest is a browser. */
const StartLimit = PlayerLimit(
  { subject: 'New play', limit: 'LIMIT_PLAYS_PER_MINUTE', window: 'minute' },
  ({ body }) => {
    const { guestId } = (body ?? {}) as { guestId?: unknown };
    return typeof guestId === 'string' ? guestId : undefined;
  },
);

@PlayerApi()
export class ActivityController {
  constructor(
    private readonly log: PlayLogService,
    private readonly lastPlays: LastPlaysService,
    private readonly likes: LikesService,
    private readonly versions: VersionsService,
    private readonly frameUrls: FrameUrlsService,
  ) {}

  @Post('start')
  @HttpCode(200)
  @UseGuards(StartLimit)
  start(
    @CurrentPlay() play: Play,
    @Body() { guestId, device }: StartBody,
    @Ip() ip: string,
    @Headers('user-agent') userAgent?: string,
  ): Promise<Likes> {
    return this.log.start(play, { id: guestId, ip }, { device, userAgent });
  }

  @Post('version')
  @HttpCode(200)
  async version(@CurrentPlay() play: Play): Promise<ResponseOf<'version'>> {
    if (play.preview) return { versionId: play.versionId };
    const versionId = play.isPinned ? play.versionId : (await this.versions.live(play.game.id)).id;
    if (versionId !== play.versionId) await this.lastPlays.noteVersion(play, versionId);
    return { versionId, passQuery: this.frameUrls.passQuery({ ...play, versionId }) || undefined };
  }

  @Post('like')
  @HttpCode(200)
  like(@CurrentPlay() play: Play, @Body() { liked }: LikeBody): Promise<Likes> {
    return this.likes.set(play, liked);
  }
}
