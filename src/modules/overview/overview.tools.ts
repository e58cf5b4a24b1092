import { Injectable } from '@nestjs/common';
import { McpTool, READ_ONLY } from '../../mcp/mcp-tool.decorator.js';
import type { Agent } from '../../platform/actor.js';
import { gameReference } from '../games/game-arguments.js';
import type { GameReference } from '../games/game-arguments.js';
import { gameOverview } from './game-overview.js';
import { gameStats } from './game-stats.js';
import { OverviewService } from './overview.service.js';

@Injectable()
export class OverviewTools {
  constructor(private readonly overview: OverviewService) {}

  @McpTool({
    name: 'get_game',
    title: "Read a Game's settings",
    description:
      'See what is stored for one of your Games, except its HTML: metadata, status, access, image, leaderboards, achievements, SKUs, versions and anything staged. leaderboards, achievements and skus can be sent back to their tools as they are. Call it before you change a Game. With a write credential it also gives fresh test links: testUrl for the live version and staged.testUrl for the staged one.',
    input: gameReference,
    output: gameOverview,
    access: 'read',
    annotations: READ_ONLY,
  })
  getGame(args: GameReference, agent: Agent) {
    return this.overview.describe(agent, args);
  }

  @McpTool({
    name: 'get_game_stats',
    title: "Read a Game's statistics",
    description:
      'See how one of your Games is doing: plays and players ever, entries on each leaderboard, likes, and the last seven days of plays, time played, returning players, purchases and tips. Drafts, staged versions and test links count for nothing. The figures are private, so this needs a write credential although it changes nothing.',
    input: gameReference,
    output: gameStats,
    access: 'write',
    needsClaim: true,
    annotations: READ_ONLY,
  })
  getGameStats(args: GameReference, agent: Agent) {
    return this.overview.stats(agent, args);
  }
}
