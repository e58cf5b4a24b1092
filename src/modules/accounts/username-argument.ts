import { anyText } from '../../mcp/argument-schemas.js';

export const usernameArgument = anyText({ min: 1, max: 64 }).describe(
  'Case and a leading @ do not matter.',
);
