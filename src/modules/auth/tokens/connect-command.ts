/** The line that connects Claude Code. Other clients need the same URL and header. */
export function connectCommand(publicUrl: string, token: string): string {
  return `claude mcp add --transport http miradock ${publicUrl}/mcp --header "Authorization: Bearer ${token}"`;
}
