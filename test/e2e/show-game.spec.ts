import { readFileSync } from 'node:fs';
import {
  getToolUiResourceUri,
  McpUiResourceMetaSchema,
  RESOURCE_MIME_TYPE,
} from '@modelcontextprotocol/ext-apps/app-bridge';
import { EXTENSION_ID } from '@modelcontextprotocol/ext-apps/server';
import { CLIENT_GENERATIONS, connectAgent } from '../support/mcp-clients.js';
import { openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { createVisitor } from '../support/visitor.js';

const product = useProduct();
let creator;

beforeAll(async () => {
  creator = await product.createCreator(undefined, { allTools: true });
});

const configAt = async (url) => (await openPlay(createVisitor(product.url), url)).config;

test.each(CLIENT_GENERATIONS)(
  'a %s client finds the app from the tool, and reads it',
  async (generation) => {
    const { client } = await connectAgent(
      product.url,
      await product.createToken(creator, 'read'),
      generation,
      true,
    );
    const tool = (await client.listTools()).tools.find(({ name }) => name === 'show_game');
    const uri = getToolUiResourceUri(tool);
    expect(client.getServerCapabilities().extensions).toHaveProperty([EXTENSION_ID]);
    expect((await client.listResources()).resources).toMatchObject([
      { uri, mimeType: RESOURCE_MIME_TYPE },
    ]);
    expect((await client.listResourceTemplates()).resourceTemplates).toEqual([]);

    const [{ mimeType, text, _meta }] = (await client.readResource({ uri })).contents;
    expect([mimeType, text.slice(0, 15)]).toEqual([RESOURCE_MIME_TYPE, '<!doctype html>']);
    expect(McpUiResourceMetaSchema.parse(_meta.ui)).toEqual(_meta.ui);
    expect(_meta.ui.csp.frameDomains).toEqual([product.url]);
    await expect(client.readResource({ uri: 'ui://miradock/none' })).rejects.toMatchObject({
      code: -32602,
    });

    const { name, description, inputSchema } = tool;
    expect(
      Buffer.byteLength(JSON.stringify({ name, description, inputSchema })),
    ).toBeLessThanOrEqual(700);
    const plain = await connectAgent(product.url, creator.token, generation);
    expect(plain.client.getServerCapabilities()).toEqual({ tools: {} });
  },
);

test('a public Game is a real play, and its link is in the text', async () => {
  const { slug, playUrl } = await creator.publish();
  const { content, structuredContent } = await creator.attempt('show_game', { slug });
  expect(content).toEqual([{ type: 'text', text: expect.stringContaining(`"url":"${playUrl}"`) }]);
  expect(await configAt(structuredContent.embedUrl)).toMatchObject({
    isEmbedded: true,
    preview: null,
  });
  expect((await creator.refused('show_game', { slug, version: 'staged' })).message).toMatch(
    /staged/,
  );
});

test('a draft or a staged version is a preview that expires, and a read-only token gets none', async () => {
  const reader = await connectAgent(
    product.url,
    await product.createToken(creator, 'read'),
    '1.x',
    true,
  );
  const draft = await creator.publish({ title: 'Draft', publish: false });
  const live = await creator.publish();
  await creator.call('update_game', { gameId: live.gameId, title: 'Staged', stage: true });
  const cases = [
    ['Draft', { slug: draft.slug }, draft.playUrl],
    ['Staged', { slug: live.slug, version: 'staged' }, `${live.playUrl}?version=staged`],
  ];
  for (const [title, args, signedInUrl] of cases) {
    const shown = await creator.call('show_game', args);
    expect(shown.title).toBe(title);
    expect(await configAt(shown.embedUrl)).toMatchObject({
      title,
      preview: 'test',
      accountId: null,
    });
    expect(await reader.call('show_game', args)).toEqual({
      title,
      orientation: 'any',
      url: signedInUrl,
      note: expect.stringContaining('read-only'),
    });

    product.clock.advance(product.settings.LIMIT_TEST_URL_SECONDS * 1000 + 1000);
    const { text } = await createVisitor(product.url).get(shown.embedUrl);
    expect([text.includes('This preview has ended'), text.includes(title)]).toEqual([true, false]);
  }
});

test("server.json has the package's version, and leads to this server's tools", async () => {
  const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
  const { version, title, description, remotes } = read('server.json');
  const card = await (await fetch(`${product.url}/.well-known/mcp`)).json();
  expect(version).toBe(read('package.json').version);
  expect(card).toMatchObject({ title, description });
  const [{ type, url, variables }] = remotes;
  const filled = url.replace(`https://{${Object.keys(variables)}}`, product.url);
  expect(card.remotes[0]).toMatchObject({ type, url: filled });
});
