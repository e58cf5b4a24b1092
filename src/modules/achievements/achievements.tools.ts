import { Injectable } from '@nestjs/common';
import { z } from 'zod/v3';
import { McpTool, writes } from '../../mcp/mcp-tool.decorator.js';
import type { Agent } from '../../platform/actor.js';
import { achievementsChange } from './achievement-arguments.js';
import { AchievementsService } from './achievements.service.js';

@Injectable()
export class AchievementsTools {
  constructor(private readonly achievements: AchievementsService) {}

  @McpTool({
    name: 'set_game_achievements',
    title: "Define a Game's achievements",
    description:
      'Define what one of your Games unlocks with MiraDock.achievements.unlock(key). The list replaces the stored one at once, so start from get_game. Players keep one that you leave out. get_guide has the topic achievements.',
    input: achievementsChange,
    output: z.object({
      gameId: z.string(),
      keys: z.array(z.string()),
      warnings: z.array(z.string()),
    }),
    access: 'write',
    needsClaim: true,
    annotations: writes({ destructive: true, idempotent: true, public: true }),
  })
  setGameAchievements(
    { achievements, erase = [], ...reference }: z.output<typeof achievementsChange>,
    agent: Agent,
  ) {
    return this.achievements.replace(agent, reference, achievements, erase);
  }
}
