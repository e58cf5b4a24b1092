import { Injectable } from '@nestjs/common';
import { McpTool, READ_ONLY } from '../../mcp/mcp-tool.decorator.js';
import { withImages, withoutStructure } from '../../mcp/tools/tool-results.js';
import type { Agent } from '../../platform/actor.js';
import { playtestArguments } from './playtest-arguments.js';
import type { PlaytestArguments } from './playtest-arguments.js';
import { playtestResult } from './playtest-report.js';
import { PlaytestsService } from './playtests.service.js';

@Injectable()
export class PlaytestTools {
  constructor(private readonly playtests: PlaytestsService) {}

  @McpTool({
    name: 'playtest_game',
    title: 'Playtest a Game in a browser',
    description:
      'Play HTML, or a version of one of your Games, in headless Chromium with the real sandbox and SDK. A script presses keys, taps, runs code in the Game and checks its state, for 20 seconds, or for minutes with clock: "fast". You get problems with their lines, screenshots, values, the save, console output and SDK calls. Nothing real is touched. Each call uses one from an hourly budget. get_guide has the topic playtests, on bots and several players.',
    input: playtestArguments,
    output: playtestResult,
    access: 'write',
    needsClaim: true,
    annotations: READ_ONLY,
    largeBody: true,
    mayOmitStructure: true,
  })
  async playtestGame(args: PlaytestArguments, agent: Agent) {
    const { result, images } = await this.playtests.run(agent, args);
    const pictures = images.map((data) => ({ data, mimeType: 'image/jpeg' }));
    return args.structured === false
      ? withoutStructure(withImages(result, pictures))
      : withImages({ ...result, hint: 'If you see no images, pass structured: false.' }, pictures);
  }
}
