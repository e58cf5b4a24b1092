import { Injectable } from '@nestjs/common';
import { z } from 'zod/v3';
import { McpTool, writes } from '../../mcp/mcp-tool.decorator.js';
import type { Agent } from '../../platform/actor.js';
import { Settings } from '../../platform/config/settings.js';
import { usernameArgument } from '../accounts/username-argument.js';
import { gameReference } from '../games/game-arguments.js';
import { EditorsService, INVITATION_DAYS } from './editors.service.js';

const editorChange = gameReference.extend({
  username: usernameArgument,
  editor: z.boolean().default(true).describe('false removes them. An editor may name themselves.'),
});

@Injectable()
export class EditorsTools {
  constructor(
    private readonly settings: Settings,
    private readonly editors: EditorsService,
  ) {}

  @McpTool({
    name: 'set_game_editor',
    title: 'Invite or remove an editor',
    description: `Invite a person to read, edit, playtest and release one of your Games, with their own agents and on your quotas. They must accept at acceptUrl within ${INVITATION_DAYS} days; nobody is notified, so send it to them. Only you sell, share and delete the Game, and manage its people. A removal holds at once.`,
    input: editorChange,
    output: z.object({
      gameId: z.string(),
      editors: z.array(z.object({ username: z.string(), status: z.enum(['invited', 'editor']) })),
      acceptUrl: z.string().optional(),
    }),
    access: 'write',
    needsClaim: true,
    annotations: writes({ destructive: true, idempotent: true, public: true }),
  })
  async setGameEditor(
    { username, editor, ...reference }: z.output<typeof editorChange>,
    agent: Agent,
  ) {
    const { gameId, editors } = await (editor
      ? this.editors.invite(agent, reference, username)
      : this.editors.remove(agent, reference, username));
    const isAwaited = editors.some(({ status }) => status === 'invited');
    return {
      gameId,
      editors: editors.map(({ username, status }) => ({ username, status })),
      ...(isAwaited && { acceptUrl: `${this.settings.PUBLIC_URL}/app` }),
    };
  }
}
