import { z } from 'zod/v3';
import { anyObject, label, uuid } from '../../mcp/argument-schemas.js';

const UNUSED = 'Accepted for compatibility, and not used.';

export const newIssue = z.object({
  category: z.enum(['bug', 'unexpected_behavior', 'tool_error', 'permission', 'content', 'other']),
  title: label(200).describe('The problem in one line.'),
  body: label(8000).describe('What you did, what you expected and what happened.'),
  severity: z.enum(['low', 'medium', 'high', 'critical']).optional(),
  context: anyObject()
    .optional()
    .describe('Anything that helps to reproduce it, such as a request_id.'),
  bucket: z.string().optional().describe(UNUSED),
  artifact_id: uuid().optional().describe(UNUSED),
  game_id: uuid().optional().describe('The Game concerned. It is linked only if you can see it.'),
});

export type NewIssue = z.output<typeof newIssue>;
