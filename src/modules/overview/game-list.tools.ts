import { Injectable } from '@nestjs/common';
import { z } from 'zod/v3';
import { nextPageOutput, pageArgument } from '../../mcp/argument-schemas.js';
import { McpTool, READ_ONLY } from '../../mcp/mcp-tool.decorator.js';
import type { Agent } from '../../platform/actor.js';
import { nextPageOf, readPage } from '../../platform/paging.js';
import { GAME_STATUSES } from '../games/game.entity.js';
import { GamesService } from '../games/games.service.js';
import { InsightsService } from '../insights/insights.service.js';
import { GameLinksService } from '../plays/game-links.service.js';
import { readableBy } from '../policy/rules.read-model.js';
import { HtmlQuotasService } from '../publishing/html-quotas.service.js';
import { ReportsService } from '../reports/reports.service.js';

const listing = z.object({ page: pageArgument });
const share = z.object({ used: z.number(), limit: z.number(), left: z.number() });

@Injectable()
export class GameListTools {
  constructor(
    private readonly games: GamesService,
    private readonly links: GameLinksService,
    private readonly quotas: HtmlQuotasService,
    private readonly insights: InsightsService,
    private readonly reports: ReportsService,
  ) {}

  @McpTool({
    name: 'list_games',
    title: 'List your Games',
    description:
      "List your Games and those that you edit, the most recently changed first, 50 to a page, with the account's storage and its budgets for HTML writes and edits. It flags those with new errors or open reports. Start here when you do not know a Game's gameId or slug, then call get_game.",
    input: listing,
    output: z.object({
      games: z.array(
        z.object({
          gameId: z.string(),
          slug: z.string(),
          title: z.string(),
          status: z.enum(GAME_STATUSES),
          playUrl: z.string(),
          updatedAt: z.string(),
          isEditor: z.boolean().optional(),
          hasNewErrors: z.boolean().optional().describe('See get_game_insights.'),
          openReports: z.number().optional(),
        }),
      ),
      nextPage: nextPageOutput,
      storageBytes: share,
      writesThisHour: share,
      writesThisDay: share,
      editsThisHour: share,
      editsThisDay: share,
    }),
    access: 'read',
    annotations: READ_ONLY,
  })
  async listGames(args: z.output<typeof listing>, agent: Agent) {
    const page = await readPage(args.page, (slice) => this.games.list(readableBy(agent), slice));
    const ids = page.items.map(({ id }) => id);
    const withNewErrors = await this.insights.withNewErrors(ids);
    const openReports = await this.reports.countOpen(ids);
    return {
      games: page.items.map(({ id, ownerId, slug, title, status, updatedAt }) => ({
        gameId: id,
        slug,
        title,
        status,
        playUrl: this.links.playUrl({ slug }),
        updatedAt: updatedAt.toISOString(),
        ...(ownerId !== agent.accountId && { isEditor: true }),
        ...(withNewErrors.includes(id) && { hasNewErrors: true }),
        ...(openReports.has(id) && { openReports: openReports.get(id) }),
      })),
      nextPage: nextPageOf(page),
      ...(await this.quotas.usageOf(agent.accountId)),
    };
  }
}
