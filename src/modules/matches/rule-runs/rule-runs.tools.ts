import { Injectable } from '@nestjs/common';
import { McpTool, READ_ONLY } from '../../../mcp/mcp-tool.decorator.js';
import type { Agent } from '../../../platform/actor.js';
import { ActionLimits } from '../../../platform/rate-limits/action-limits.js';
import { MatchErrors } from '../matches.errors.js';
import { BotRunsService } from './bot-runs.service.js';
import { ReplaysService } from './replays.service.js';
import { ruleRunArguments, ruleRunResult } from './rule-run-schemas.js';
import type { RuleRunArguments } from './rule-run-schemas.js';

@Injectable()
export class RuleRunsTools {
  constructor(
    private readonly limits: ActionLimits,
    private readonly bots: BotRunsService,
    private readonly replays: ReplaysService,
  ) {}

  @McpTool({
    name: 'run_game_rules',
    title: "Play a Game's rules with a bot",
    description:
      "Have your bot play a Game's server rules many times, with no browser. You get errors with their lines, stuck matches and each seat's win rate, with a seed that repeats each failure. It also replays a finished match of your Game. get_guide has the topic rules.",
    input: ruleRunArguments,
    output: ruleRunResult,
    access: 'write',
    needsClaim: true,
    annotations: READ_ONLY,
    largeBody: true,
  })
  async runGameRules(args: RuleRunArguments, agent: Agent) {
    const { bot, replay, html, gameId, slug } = args;
    const work =
      replay === undefined
        ? bot !== undefined && (() => this.bots.run(agent, bot, args))
        : (bot ?? html) === undefined &&
          (() => this.replays.replay(agent, { gameId, slug }, replay));
    if (!work) throw MatchErrors.botOrReplay();
    await this.limits.use(
      { subject: 'Rules run', limit: 'LIMIT_RULES_RUNS_PER_HOUR', window: 'hour' },
      agent.accountId,
    );
    return work();
  }
}
