import { Injectable } from '@nestjs/common';
import { z } from 'zod/v3';
import type { ShownGame } from '../../browser/shown-game.js';
import { McpTool, READ_ONLY } from '../../mcp/mcp-tool.decorator.js';
import type { Agent } from '../../platform/actor.js';
import { gameReference } from '../games/game-arguments.js';
import { ImagesService } from '../images/images.service.js';
import { isEmbeddable } from '../plays/access/play.js';
import { GameLinksService } from '../plays/game-links.service.js';
import type { GameAccess } from '../policy/game-access.js';
import { PolicyService } from '../policy/policy.service.js';
import { StagedChangesService } from '../versions/staged-changes.service.js';
import { VersionErrors } from '../versions/versions.errors.js';
import { GAME_APP } from './game-app.js';

const showArguments = gameReference.extend({ version: z.enum(['live', 'staged']).default('live') });

const showOutput = z.object({
  title: z.string(),
  orientation: z.enum(['any', 'landscape', 'portrait']),
  url: z.string(),
  embedUrl: z.string().optional(),
  imageUrl: z.string().optional(),
  note: z.string(),
});

type Links = Pick<ShownGame, 'url' | 'embedUrl' | 'note'>;

@Injectable()
export class ShowTools {
  constructor(
    private readonly policy: PolicyService,
    private readonly stagedChanges: StagedChangesService,
    private readonly links: GameLinksService,
    private readonly images: ImagesService,
  ) {}

  @McpTool({
    name: 'show_game',
    title: 'Show a Game',
    description:
      'Let the person play one of your Games in this chat, if the client shows MCP Apps. Otherwise give them url. Drafts and staged versions play on scratch data.',
    input: showArguments,
    output: showOutput,
    access: 'read',
    annotations: READ_ONLY,
    app: GAME_APP,
  })
  async showGame(
    { version, ...reference }: z.output<typeof showArguments>,
    agent: Agent,
  ): Promise<ShownGame> {
    const access = await this.policy.authorize(agent, 'read', reference);
    const { game, liveVersionId } = access.assert('preview');
    const staged = version === 'staged' ? await this.stagedChanges.find(game.id) : undefined;
    if (staged === null) throw VersionErrors.noStagedVersion();
    const { title, orientation } = { ...game, ...staged?.metadata };
    // A client lets the page load from this site alone, so a cover elsewhere would not show.
    const { imageUrl } = this.images.describe(await this.images.current(game.id));

    let links: Links;
    if (staged) {
      const { previewUrl, testUrl } = this.links.forStaged(game, staged, liveVersionId, agent);
      links = this.preview(access, previewUrl, testUrl);
    } else links = this.live(access, agent);
    return { title, orientation, ...links, ...(imageUrl && { imageUrl }) };
  }

  private live(access: GameAccess, agent: Agent): Links {
    const { playUrl, testUrl } = this.links.forLive(access.game, access.liveVersionId, agent);
    if (!isEmbeddable(access)) return this.preview(access, playUrl, testUrl);
    return {
      url: playUrl,
      embedUrl: this.links.embedUrl(access.game),
      note: 'Anybody can play it at this link.',
    };
  }

  /** A test link can set the cover and read a hidden Game's code, so a read-only credential gets none. */
  private preview({ game }: GameAccess, signedInUrl: string, testUrl: string | undefined): Links {
    if (!testUrl)
      return {
        url: signedInUrl,
        note: 'Sign in at this link to play it. A read-only connection cannot open a preview in the chat.',
      };
    return {
      url: testUrl,
      embedUrl: this.links.embedUrl(game) + new URL(testUrl).search,
      note: 'This is a private preview, on scratch data. When its link has expired, ask to see the Game again.',
    };
  }
}
