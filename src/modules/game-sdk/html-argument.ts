import { anyText } from '../../mcp/argument-schemas.js';

export const LONGEST_HTML = 4 * 1024 * 1024;

export const htmlArgument = anyText({ max: LONGEST_HTML }).describe(
  'The whole Game as one HTML document, with no Markdown fence around it.',
);
