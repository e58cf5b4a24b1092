import { Injectable } from '@nestjs/common';
import { z } from 'zod/v3';
import { McpTool, writes } from '../../mcp/mcp-tool.decorator.js';
import type { Agent } from '../../platform/actor.js';
import { oneFileBuild } from '../game-sdk/files/game-build.js';
import { gameReference } from '../games/game-arguments.js';
import type { GameReference } from '../games/game-arguments.js';
import { EditingService } from './editing.service.js';
import { gameEdit, gameRelease, gameUpdate, newGame } from './publishing-arguments.js';
import type { GameEdit, GameRelease, GameUpdate, NewGame } from './publishing-arguments.js';
import { PublishingService } from './publishing.service.js';
import { ReleasingService } from './releasing.service.js';
import { identity, saved, updated, WriteResults, written } from './write-results.js';

@Injectable()
export class PublishingTools {
  constructor(
    private readonly publishing: PublishingService,
    private readonly editing: EditingService,
    private readonly releasing: ReleasingService,
    private readonly results: WriteResults,
  ) {}

  @McpTool({
    name: 'publish_game',
    title: 'Publish a new Game',
    description:
      'Make a new Game from one HTML file. It starts as a draft unless publish is true. The HTML is checked as validate_game checks it, and any error refuses the call. Open testUrl to try the Game without signing in; give people playUrl once it is published. Each accepted call uses one HTML write from an hourly and a daily budget, and counts toward storage. Where the server reviews Games, it stays a draft until an admin approves, and the result has review. To change a Game that exists, use update_game. For a Game with images, sounds or other files, use create_upload at /mcp/all.',
    input: newGame,
    output: written,
    access: 'write',
    annotations: writes({ destructive: false, idempotent: false, public: true }),
    largeBody: true,
  })
  async publishGame({ html, ...fields }: NewGame, agent: Agent) {
    return this.results.ofWrite(
      await this.publishing.create(agent, fields, oneFileBuild(html)),
      agent,
    );
  }

  @McpTool({
    name: 'update_game',
    title: 'Update a Game',
    description:
      "Change the HTML, metadata, status or slug of one of your Games. Fields you leave out keep their values. Players get the change at once, unless stage is true: then it waits, merged with anything staged before, for you to try at testUrl and release with publish_staged. Stage changes to a Game that people play. status, publish and a new slug cannot be staged. The Game's HTML, new or stored, must pass validation, unless you only make it a draft. A draft is closed to its buyers too. Only a call with html uses the write budget; the HTML it replaces is archived, and the Game's other files are kept. Where the server reviews Games, a first publish and later changes of title or description wait for an admin.",
    input: gameUpdate,
    output: updated,
    access: 'write',
    annotations: writes({ destructive: true, idempotent: false, public: true }),
    largeBody: true,
  })
  async updateGame(args: GameUpdate, agent: Agent) {
    return this.results.ofUpdate(await this.publishing.update(agent, args), agent);
  }

  @McpTool({
    name: 'edit_game',
    title: "Patch a Game's page or files",
    description:
      'Patch the page or text files of one of your Games without sending them whole, and add or delete files. Each edit replaces exact text, in order, and either all apply or none. The call is refused if baseVersionId is not the version that it would replace: the live one, or with stage: true the staged one if there is any. The result is validated and stored as in update_game, but uses a separate, larger budget. Its versionId is the base for your next edit.',
    input: gameEdit,
    output: updated.extend({ versionId: z.string() }),
    access: 'write',
    annotations: writes({ destructive: true, idempotent: true, public: true }),
    largeBody: true,
  })
  async editGame(args: GameEdit, agent: Agent) {
    const outcome = await this.editing.edit(agent, args);
    const versionId = outcome.staged?.version?.id ?? outcome.liveVersionId;
    return { ...this.results.ofUpdate(outcome, agent), versionId };
  }

  @McpTool({
    name: 'publish_staged',
    title: 'Release the staged version',
    description:
      'Give players the HTML and metadata that update_game staged for one of your Games. It is validated again, and the old HTML is archived. The status stays as it is, and no budget is used. If get_game shows staged.behindLive, this undoes a newer live change, and warns of it. Fails with not_found when nothing is staged.',
    input: gameReference,
    output: saved.extend({ published: z.boolean() }),
    access: 'write',
    // A second call releases metadata that a restore had set aside.
    annotations: writes({ destructive: true, idempotent: false, public: true }),
  })
  async publishStaged(args: GameReference, agent: Agent) {
    const outcome = await this.releasing.publishStaged(agent, args);
    return { ...this.results.of(outcome, agent), published: true };
  }

  @McpTool({
    name: 'release_game',
    title: 'Release or roll back to a version',
    description:
      "Make exactly one version of one of your Games live. Players see your notes on the Game's page; where the server reviews Games, only once an admin approves. The staged version goes live with the staged metadata, and is refused if that would undo a newer live change. An archived one rolls the HTML back and leaves what is staged alone. The HTML is validated again, the status stays as it is, and no budget is used.",
    input: gameRelease,
    output: written.extend({ versionId: z.string() }),
    access: 'write',
    annotations: writes({ destructive: true, idempotent: true, public: true }),
  })
  async releaseGame(args: GameRelease, agent: Agent) {
    const outcome = await this.releasing.release(agent, args);
    return { ...this.results.ofWrite(outcome, agent), versionId: outcome.liveVersionId };
  }

  @McpTool({
    name: 'discard_staged',
    title: 'Discard the staged version',
    description:
      'Throw away the HTML and metadata staged for one of your Games, for good. What players see does not change. Fails with not_found when nothing is staged.',
    input: gameReference,
    output: identity.extend({ discarded: z.boolean() }),
    access: 'write',
    annotations: writes({ destructive: true, idempotent: true, public: false }),
  })
  async discardStaged(args: GameReference, agent: Agent) {
    const game = await this.releasing.discardStaged(agent, args);
    return { gameId: game.id, slug: game.slug, discarded: true };
  }
}
