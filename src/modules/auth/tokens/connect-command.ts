/** The line that connects Claude Code. Other clients need the same URL and header. */
export function connectCommand(mcpUrl: string, token: string): string {
  return `claude mcp add --transport http miradock "${mcpUrl}" --header "Authorization: Bearer ${token}"`;
}
