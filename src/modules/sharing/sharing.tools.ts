import { Injectable } from '@nestjs/common';
import { z } from 'zod/v3';
import { McpTool, writes } from '../../mcp/mcp-tool.decorator.js';
import type { Agent } from '../../platform/actor.js';
import { gameReference, metadataArguments, slugArgument } from '../games/game-arguments.js';
import { GameLinksService } from '../plays/game-links.service.js';
import { identity, saved, WriteResults } from '../publishing/write-results.js';
import { RemixesService } from './remixes.service.js';
import { SharingService } from './sharing.service.js';

const sharingChange = gameReference.extend({
  embed: z.boolean().optional().describe('A new Game starts with true.'),
  remix: z.boolean().optional().describe('A new Game starts with false.'),
});

const remixRequest = gameReference.extend({
  title: metadataArguments.shape.title.optional().describe("By default the original's."),
  newSlug: slugArgument.optional().describe('Made from the title if left out.'),
});

@Injectable()
export class SharingTools {
  constructor(
    private readonly sharing: SharingService,
    private readonly remixes: RemixesService,
    private readonly links: GameLinksService,
    private readonly results: WriteResults,
  ) {}

  @McpTool({
    name: 'set_game_sharing',
    title: 'Allow embeds and remixes',
    description:
      'Say whether other sites may show one of your Games in an iframe of embedUrl, and whether those who can play it may copy it with remix_game. A remix gets the whole live source, server rules included, and stays if you turn remixes off. What you leave out keeps its value.',
    input: sharingChange,
    output: identity.extend({
      embed: z.boolean(),
      remix: z.boolean(),
      embedUrl: z.string().optional(),
    }),
    access: 'write',
    needsClaim: true,
    annotations: writes({ destructive: false, idempotent: true, public: true }),
  })
  async setGameSharing(
    { embed, remix, ...reference }: z.output<typeof sharingChange>,
    agent: Agent,
  ) {
    const game = await this.sharing.set(agent, reference, { embed, remix });
    return {
      gameId: game.id,
      slug: game.slug,
      embed: game.allowsEmbeds,
      remix: game.allowsRemixes,
      ...(game.allowsEmbeds && { embedUrl: this.links.embedUrl(game) }),
    };
  }

  @McpTool({
    name: 'remix_game',
    title: 'Remix a Game',
    description:
      "Copy a Game that allows remixes, or one of your own, into a new draft of yours. gameId or slug names the original. You get its live page and files, metadata, boards and achievements, but no cover, players' data or SKUs. The play page credits the original for good. It uses one HTML write. Go on with get_game_source and edit_game.",
    input: remixRequest,
    output: saved.omit({ review: true }).extend({ versionId: z.string() }),
    access: 'write',
    annotations: writes({ destructive: false, idempotent: false, public: false }),
  })
  async remixGame({ title, newSlug, ...reference }: z.output<typeof remixRequest>, agent: Agent) {
    const outcome = await this.remixes.remix(agent, reference, { title, slug: newSlug });
    return { ...this.results.of(outcome, agent), versionId: outcome.liveVersionId };
  }
}
