import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { AppError, StartupError } from '../../platform/errors.js';
import { PACKAGE_VERSION } from '../../platform/package.js';

export interface ServerOptions {
  url: string;
  token?: string;
}

export async function connect({ url, token }: ServerOptions): Promise<Client> {
  const endpoint = /^https?:\/\//i.test(url.trim()) && URL.parse('/mcp', url.trim());
  if (!endpoint)
    throw new StartupError(
      "The URL must be the server's address, such as https://games.example.com.",
    );
  const bearer = token?.trim().replace(/^Bearer\s+/i, '');
  if (!bearer || !/^[\w-]+$/.test(bearer))
    throw new StartupError(
      `Set MIRADOCK_TOKEN, or --token, to a write token from ${endpoint.origin}/app/mcp.`,
    );
  const client = new Client({ name: 'miradock-cli', version: PACKAGE_VERSION });
  await client.connect(
    new StreamableHTTPClientTransport(endpoint, {
      requestInit: { headers: { authorization: `Bearer ${bearer}` } },
    }),
  );
  return client;
}

/** Rethrows a failure to reach the server with its cause. `attempt` is such as "publish to URL". */
export function explainFailure(attempt: string, error: unknown): never {
  if (error instanceof StartupError || error instanceof AppError) throw error;
  const cause =
    error instanceof StreamableHTTPError && error.code === 401
      ? 'the token is unknown or revoked'
      : (error as Error).message.slice(0, 300);
  throw new StartupError(`Cannot ${attempt}: ${cause}. Check the URL and the token.`);
}
