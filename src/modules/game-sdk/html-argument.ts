import { anyText } from '../../mcp/argument-schemas.js';

export const htmlArgument = anyText({ max: 4 * 1024 * 1024 }).describe(
  'The whole Game as one HTML document, with no Markdown fence around it.',
);
