import { createHash } from 'node:crypto';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from '@modelcontextprotocol/sdk/client/streamableHttp.js';

/** The official MCP client. `call` gives a tool's result, and throws its refusal. */
export async function connect(url, token) {
  const client = new Client({ name: 'miradock-demo', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
  return {
    close: () => client.close(),
    async call(name, args) {
      const result = await client.callTool({ name, arguments: args });
      if (!result.isError) return result.structuredContent;
      const error = new Error(`${name} refused ${args.slug}: ${result.content[0].text}`);
      throw Object.assign(error, { code: result.structuredContent?.code });
    },
  };
}

export const isRefusedToken = (error) => error instanceof StreamableHTTPError && error.code === 401;

const digest = (text) => createHash('sha256').update(text).digest('hex');

/** Each pairs a file with what the server made of it, so a change on either side shows. */
const fingerprints = ({ html, cover }, game) => ({
  html: digest(html + game.currentVersionId),
  cover: digest(cover + (game.imageUrl && new URL(game.imageUrl).pathname)),
});

/**
 * Publishes an example, or brings it up to date. HTML and covers have hourly budgets, so they are
 * left out if they match `lastSent`, which is the `sent` of an earlier call.
 */
export async function publishExample({ call }, example, lastSent = {}) {
  const { slug, html, cover, boards, achievements, skus } = example;
  const existing = await call('get_game', { slug }).catch((error) => {
    if (error.code !== 'not_found') throw error;
  });
  const isCurrent = (part) => existing && fingerprints(example, existing)[part] === lastSent[part];

  await call(existing ? 'update_game' : 'publish_game', {
    ...example.game,
    slug,
    publish: true,
    ...(isCurrent('html') ? {} : { html }),
  });
  await call('set_game_leaderboards', { slug, boards });
  await call('set_game_achievements', { slug, achievements });
  await call('set_game_skus', { slug, skus });
  if (!isCurrent('cover')) {
    await call('set_game_image', { slug, imageBase64: cover, mimeType: 'image/webp' });
  }
  const game = await call('get_game', { slug });
  return { game, sent: fingerprints(example, game) };
}
