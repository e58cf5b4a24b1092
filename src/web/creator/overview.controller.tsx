import { Body, Get, Post, Query, Res } from '@nestjs/common';
import { Type } from 'class-transformer';
import { IsIn } from 'class-validator';
import type { FastifyReply } from 'fastify';
import { InsightsService } from '../../modules/insights/insights.service.js';
import { PlayStatsService } from '../../modules/plays/activity/play-stats.service.js';
import { GameLinksService } from '../../modules/plays/game-links.service.js';
import { ReleasingService } from '../../modules/publishing/releasing.service.js';
import { StagedChangesService } from '../../modules/versions/staged-changes.service.js';
import { VersionsService } from '../../modules/versions/versions.service.js';
import { sendPage } from '../layout/send-page.js';
import { Tabs } from '../parts/navigation.js';
import { withOutcome } from '../parts/notices.js';
import { PageQuery } from '../parts/page.query.js';
import { GameApp, OwnGame } from './game-app.js';
import type { GameView } from './game-app.js';
import { GameFrame } from './game-frame.js';
import { InsightsSection } from './insights/insights-section.js';
import { ReleaseForm, shownIn } from './release-forms.js';
import { StagedCard } from './staged-card.js';

const SPANS = [7, 30, 90];

class OverviewQuery extends PageQuery {
  @Type(() => Number)
  @IsIn(SPANS, { message: `The days must be one of ${SPANS.join(', ')}.` })
  days = 30;
}

@GameApp()
export class GameOverviewController {
  constructor(
    private readonly stats: PlayStatsService,
    private readonly insights: InsightsService,
    private readonly stagedChanges: StagedChangesService,
    private readonly versions: VersionsService,
    private readonly releasing: ReleasingService,
    private readonly links: GameLinksService,
  ) {}

  @Get()
  async show(
    @OwnGame() view: GameView,
    @Query() query: OverviewQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { game } = view;
    const { playCount, metrics } = await this.stats.of(game.id);
    const figures = {
      'Plays, all time': playCount,
      'Players, 7 days': metrics.uniquePlayers7d,
      'Seconds a play, 7 days': metrics.averageSeconds7d,
      Likes: metrics.likes,
    };
    const staged = await this.stagedChanges.find(game.id);
    const live = await this.versions.live(game.id);
    const insights = await this.insights.read(...view.target, query.days);
    const spanPath = (days: number) => `${view.path}?days=${days}`;
    sendPage(
      reply,
      <GameFrame view={view} at="" query={query}>
        {staged && <StagedCard view={view} staged={staged} liveVersionId={live.id} />}
        {game.status === 'draft' && !view.review && (
          <p class="notice">
            Only its owner and editors can play a draft.{' '}
            <a href={`${view.path}/settings`}>Publish it under Settings</a>.
          </p>
        )}
        {game.phoneProblem && (
          <p class="notice">
            <strong>This Game does not fit a phone.</strong> Players on phones are told so, and it
            comes later in their listings. {game.phoneProblem}
          </p>
        )}
        <div class="tiles">
          {Object.entries(figures).map(([label, value]) => (
            <div class="card">
              <small>{label}</small>
              <strong>{value.toLocaleString('en')}</strong>
            </div>
          ))}
        </div>
        <Tabs
          label="Days shown"
          look="chips"
          links={Object.fromEntries(SPANS.map((days) => [spanPath(days), `${days} days`]))}
          at={spanPath(query.days)}
        />
        <InsightsSection
          insights={insights}
          plays={await this.stats.playsByDay(game.id, query.days)}
          releaseDays={await this.insights.releaseDays(insights)}
        />
        <p>
          Its link is <code class="secret">{this.links.playUrl(game)}</code>
        </p>
      </GameFrame>,
    );
  }

  @Post('staged/publish')
  async publishStaged(
    @OwnGame() { target, path }: GameView,
    @Body() form: ReleaseForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const shown = shownIn(form);
    const { overwritten, isAnythingStaged } = await (shown
      ? this.releasing.releaseShown(...target, shown, form.notes)
      : this.releasing.publishStaged(...target));
    const done = isAnythingStaged ? 'releasedShown' : 'released';
    void reply.redirect(withOutcome(path, overwritten?.length ? 'releasedOver' : done), 303);
  }

  @Post('staged/discard')
  async discardStaged(
    @OwnGame() { target, path }: GameView,
    @Body() form: ReleaseForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.releasing.discardStaged(...target, shownIn(form));
    void reply.redirect(withOutcome(path, 'discarded'), 303);
  }
}
