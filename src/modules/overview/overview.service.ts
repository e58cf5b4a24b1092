import { Injectable } from '@nestjs/common';
import type { Agent } from '../../platform/actor.js';
import { Settings } from '../../platform/config/settings.js';
import type { GameReference } from '../games/game-arguments.js';
import { ImagesService } from '../images/images.service.js';
import { BoardsService } from '../leaderboards/boards.service.js';
import { PlayStatsService } from '../plays/activity/play-stats.service.js';
import { GameLinksService } from '../plays/game-links.service.js';
import { PolicyService } from '../policy/policy.service.js';
import { describeStaged } from '../publishing/staged-output.js';
import { asRequested } from '../review/as-requested.js';
import { describeReview } from '../review/review.service.js';
import { EarningsService } from '../store/ledger/earnings.service.js';
import { partsBehindLive } from '../versions/behind-live.js';
import { GameFactsReadModel } from './game-facts.read-model.js';
import type { GameOverview } from './game-overview.js';
import type { GameStats } from './game-stats.js';

@Injectable()
export class OverviewService {
  constructor(
    private readonly settings: Settings,
    private readonly policy: PolicyService,
    private readonly facts: GameFactsReadModel,
    private readonly plays: PlayStatsService,
    private readonly links: GameLinksService,
    private readonly images: ImagesService,
    private readonly boards: BoardsService,
    private readonly earnings: EarningsService,
  ) {}

  async describe(agent: Agent, reference: GameReference): Promise<GameOverview> {
    const game = await this.policy.authorizeRead(agent, reference, (key) => this.facts.find(key));
    const {
      id,
      ownerId,
      createdWith,
      staged,
      image,
      credits,
      achievements,
      phoneProblem,
      ...facts
    } = game;
    const requested = asRequested(game, game.review);
    return {
      gameId: id,
      ...facts,
      ...(phoneProblem && { phoneProblem }),
      ...(achievements && { achievements }),
      ...this.images.describe(image),
      ...this.links.forLive(game, facts.currentVersionId, agent),
      staged: staged && {
        ...this.links.forStaged(game, staged, facts.currentVersionId, agent),
        ...describeStaged(staged, partsBehindLive(staged, requested, facts.currentVersionId)),
      },
      monetization: { ...facts.monetization, economyEnabled: this.settings.takesPayments },
      review: facts.review && describeReview(facts.review),
      ...(credits.length > 0 && {
        remixOf: credits.map((credit) => ({
          ...credit,
          creator: credit.creator?.username ?? null,
        })),
      }),
      ...(ownerId !== agent.accountId && { isEditor: true }),
    };
  }

  async stats(agent: Agent, reference: GameReference): Promise<GameStats> {
    const {
      game: { id: gameId },
    } = await this.policy.authorize(agent, 'read', reference);
    const { metrics, ...totals } = await this.plays.of(gameId);
    return {
      gameId,
      ...totals,
      leaderboards: await this.boards.entryCounts(gameId),
      revenue: null,
      metrics: { ...metrics, ...(await this.earnings.countsSince(gameId, metrics.since)) },
    };
  }
}
