import { Injectable } from '@nestjs/common';
import type { Caller } from '../../mcp/caller.js';
import { McpTool, READ_ONLY } from '../../mcp/mcp-tool.decorator.js';
import { gameReference } from '../games/game-arguments.js';
import type { GameReference } from '../games/game-arguments.js';
import { gameOverview } from './game-overview.js';
import { OverviewService } from './overview.service.js';

@Injectable()
export class OverviewTools {
  constructor(private readonly overview: OverviewService) {}

  @McpTool({
    name: 'get_game',
    title: "Read a Game's settings",
    description:
      'See what is stored for one of your Games, except its HTML: metadata, status, version count and anything staged. Call it before you change a Game. With a write credential it also gives fresh test links: testUrl for the live version and staged.testUrl for the staged one.',
    input: gameReference,
    output: gameOverview,
    access: 'read',
    annotations: READ_ONLY,
  })
  getGame(args: GameReference, caller: Caller) {
    return this.overview.describe(caller, args);
  }
}
