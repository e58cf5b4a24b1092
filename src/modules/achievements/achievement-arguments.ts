import { z } from 'zod/v3';
import { identifier, label, text, withUnique } from '../../mcp/argument-schemas.js';
import { gameReference } from '../games/game-arguments.js';

const MAX_ACHIEVEMENTS = 100;
/** With the retired ones. */
export const MAX_KEPT = 2 * MAX_ACHIEVEMENTS;

const definition = z.object({
  key: identifier(),
  name: label(80),
  description: text({ max: 200 }).optional(),
  secret: z.boolean().optional().describe('Hidden until unlocked.'),
  rulesOnly: z.boolean().optional().describe('Only server rules grant it.'),
});

export const achievementsChange = gameReference.extend({
  achievements: withUnique('key', z.array(definition).max(MAX_ACHIEVEMENTS)),
  erase: z
    .array(z.string())
    .max(MAX_KEPT)
    .optional()
    .describe("Keys whose players' unlocks are deleted for good."),
});

export type Definition = z.output<typeof definition>;
