import { z } from 'zod/v3';

const finding = z.object({
  code: z.string(),
  message: z.string(),
  line: z.number().int().optional().describe('The line of the submitted file, counted from 1'),
});

export const validationReport = z.object({
  ok: z.boolean().describe('True when there are no errors'),
  errors: z.array(finding).describe('Problems that block publishing'),
  warnings: z.array(finding).describe('Things that will not work as written, but do not block'),
  info: z.array(finding).describe('Optional hints'),
});

export type Finding = z.infer<typeof finding>;
export type ValidationReport = z.infer<typeof validationReport>;
