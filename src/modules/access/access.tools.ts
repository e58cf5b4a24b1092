import { Injectable } from '@nestjs/common';
import { z } from 'zod/v3';
import { McpTool, writes } from '../../mcp/mcp-tool.decorator.js';
import type { Agent } from '../../platform/actor.js';
import { publicNameOf } from '../accounts/display-name.js';
import { usernameArgument } from '../accounts/username-argument.js';
import { gameReference } from '../games/game-arguments.js';
import { ACCESS_MODES } from '../games/game.entity.js';
import { AccessService } from './access.service.js';

const modeChange = gameReference.extend({
  mode: z.enum(ACCESS_MODES).describe('"members" closes the Game to all but the people you add.'),
});

const memberChange = gameReference.extend({ username: usernameArgument });

@Injectable()
export class AccessTools {
  constructor(private readonly access: AccessService) {}

  @McpTool({
    name: 'set_game_access',
    title: 'Choose who can play',
    description:
      'Open one of your Games to everyone, as a new Game is, or close it to all but its members, you and the admins. Members must sign in to play. The change holds at once, even for buyers and people who are playing. It leaves the status and the member list alone, so a draft stays yours only.',
    input: modeChange,
    output: z.object({
      gameId: z.string(),
      slug: z.string(),
      accessMode: z.enum(ACCESS_MODES),
      warnings: z.array(z.string()).optional(),
    }),
    access: 'write',
    needsClaim: true,
    annotations: writes({ destructive: false, idempotent: true, public: true }),
  })
  async setGameAccess({ mode, ...reference }: z.output<typeof modeChange>, agent: Agent) {
    const { game, warnings } = await this.access.setMode(agent, reference, mode);
    const { id, slug, accessMode } = game;
    return { gameId: id, slug, accessMode, ...(warnings.length > 0 && { warnings }) };
  }

  @McpTool({
    name: 'add_game_member',
    title: 'Add a member',
    description:
      'Let a person play one of your Games while it is closed to members. They need an account on this server: an unknown username fails with not_found. You can add members before you call set_game_access, and adding one twice is harmless. Nobody is notified, so send them the play URL.',
    input: memberChange,
    output: z.object({
      gameId: z.string(),
      status: z.literal('added'),
      username: z.string(),
      displayName: z.string(),
    }),
    access: 'write',
    needsClaim: true,
    annotations: writes({ destructive: false, idempotent: true, public: true }),
  })
  async addGameMember({ username, ...reference }: z.output<typeof memberChange>, agent: Agent) {
    const { game, member } = await this.access.addMember(agent, reference, username);
    return {
      gameId: game.id,
      status: 'added' as const,
      username: member.username,
      displayName: publicNameOf(member),
    };
  }

  @McpTool({
    name: 'remove_game_member',
    title: 'Remove a member',
    description:
      'Take a person off the member list of one of your Games. If the Game is closed to members, they lose it at once; their saves and scores are kept. removed is false when they were not on the list.',
    input: memberChange,
    output: z.object({
      gameId: z.string(),
      removed: z.boolean(),
      warnings: z.array(z.string()).optional(),
    }),
    access: 'write',
    needsClaim: true,
    annotations: writes({ destructive: true, idempotent: true, public: true }),
  })
  async removeGameMember({ username, ...reference }: z.output<typeof memberChange>, agent: Agent) {
    const { game, removed, warnings } = await this.access.removeMember(agent, reference, username);
    return { gameId: game.id, removed, ...(warnings.length > 0 && { warnings }) };
  }
}
