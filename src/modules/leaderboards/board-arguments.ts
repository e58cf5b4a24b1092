import { z } from 'zod/v3';
import { identifier, label, withUnique } from '../../mcp/argument-schemas.js';
import { gameReference } from '../games/game-arguments.js';

export const boardDefinition = z.object({
  boardId: identifier().describe('What the Game passes to MiraDock.leaderboards.'),
  name: label(200).describe('What players see.'),
  sort: z.enum(['asc', 'desc']).describe('"desc" if higher is better; "asc" for times.'),
  period: z
    .enum(['alltime', 'weekly', 'daily'])
    .describe('A weekly board starts afresh on Monday and a daily one at midnight, both UTC.'),
});

export const boardsChange = gameReference.extend({
  boards: withUnique('boardId', z.array(boardDefinition).max(64)).describe(
    'Every board that the Game should have, in the order to show them.',
  ),
});
