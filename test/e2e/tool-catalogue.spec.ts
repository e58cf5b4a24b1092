import { readFileSync } from 'node:fs';
import { Injectable, Module } from '@nestjs/common';
import { z } from 'zod/v3';
import { McpTool, READ_ONLY } from '../../src/mcp/mcp-tool.decorator.js';
import { ToolRegistry } from '../../src/mcp/tools/tool-registry.js';
import { withImages, withoutStructure } from '../../src/mcp/tools/tool-results.js';
import { CLIENT_GENERATIONS, connectAgent } from '../support/mcp-clients.js';
import { useProduct } from '../support/product.js';
import { modern, postRpc, toolCall } from '../support/rpc.js';
import { toolReference } from '../support/tool-reference.js';

const reference = JSON.parse(readFileSync('test/fixtures/reference-tools.json', 'utf8'));

const PICTURE = { data: 'AAAA', mimeType: 'image/jpeg' };

@Injectable()
class ExtraTools {
  @McpTool({
    name: 'shout',
    title: 'Shout',
    description: 'Repeats a word in capitals.',
    input: z.object({ word: z.string() }),
    output: z.object({ word: z.string() }),
    access: 'read',
    annotations: READ_ONLY,
  })
  async shout({ word }) {
    return { word: word.toUpperCase() };
  }

  @McpTool({
    name: 'sketch',
    title: 'Sketch',
    description: 'Gives a picture and its caption.',
    input: z.object({ plain: z.boolean() }),
    output: z.object({ caption: z.string() }),
    mayOmitStructure: true,
    access: 'read',
    annotations: READ_ONLY,
  })
  async sketch({ plain }) {
    const output = withImages({ caption: 'A cat' }, [PICTURE]);
    return plain ? withoutStructure(output) : output;
  }
}

@Module({ providers: [ExtraTools] })
class ExtraModule {}

const product = useProduct({}, [ExtraModule]);
let account, tools, allTools;

const list = async (token, query = '') =>
  (await postRpc(`${product.url}/mcp${query}`, token, { method: 'tools/list' })).body.result.tools;

beforeAll(async () => {
  account = await product.createAccount();
  tools = await list(account.token);
  allTools = (await list(account.token, '?toolset=all')).filter(
    ({ name }) => !['shout', 'sketch'].includes(name),
  );
});

/** A property that is itself called "description" holds an object, and stays. */
const withoutProse = (schema) =>
  JSON.parse(
    JSON.stringify(schema, (key, value) =>
      key === 'description' && typeof value === 'string' ? undefined : value,
    ),
  );

test('each input schema equals the reference, descriptions aside', () => {
  expect(tools).toHaveLength(18);
  for (const { name, inputSchema } of tools) {
    const expected = reference.find((tool) => tool.name === name).inputSchema;
    expect({ name, schema: withoutProse(inputSchema) }).toEqual({
      name,
      schema: withoutProse(expected),
    });
  }
});

test("tools are listed in the reference's order, the same for every credential and era", async () => {
  expect(tools.map(({ name }) => name)).toEqual(reference.map(({ name }) => name));
  expect(await list(await product.createToken(account, 'read'))).toEqual(tools);
  const { body } = await product.rpc(account.token, ...modern({ method: 'tools/list' }));
  expect(body.result.tools).toEqual(tools);
});

test('each tool has a title, a description of a sensible size and all four safety hints', () => {
  for (const { name, title, description, annotations } of allTools) {
    expect(title).toMatch(/\w+ \w+/);
    expect(description.length).toBeGreaterThan(80);
    expect(description.length).toBeLessThan(1024);
    expect(annotations).toEqual({
      title,
      readOnlyHint: /^(get|list|playtest|run|show|validate)_/.test(name),
      destructiveHint: annotations.readOnlyHint ? false : expect.any(Boolean),
      idempotentHint: expect.any(Boolean),
      openWorldHint: expect.any(Boolean),
    });
  }
});

test('output schemas allow a success or an error, and use nothing that clients reject', () => {
  const mayOmitStructure = (name) =>
    product.app.get(ToolRegistry).find(name).definition.mayOmitStructure;
  const textOnly = allTools
    .filter(({ name, outputSchema }) => !outputSchema && !mayOmitStructure(name))
    .map(({ name }) => name);
  expect(textOnly).toEqual(['get_game_sdk_spec', 'get_guide']);
  for (const { outputSchema } of allTools.filter(({ outputSchema }) => outputSchema)) {
    expect(outputSchema).toEqual({ type: 'object', anyOf: [expect.anything(), expect.anything()] });
    expect(JSON.stringify(outputSchema)).not.toMatch(/\$schema|\$ref|\$defs|"type":\[/);
  }
});

test("the lists are small enough for a model's context", () => {
  expect(allTools).toHaveLength(38);
  const read = allTools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  expect(Buffer.byteLength(JSON.stringify(read))).toBeLessThan(45_000);
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(45_000);
  expect(Buffer.byteLength(JSON.stringify(allTools))).toBeLessThan(90_000);
});

test('a tool in a new module is found, callable anywhere and listed only in the full toolset', async () => {
  expect(tools.map(({ name }) => name)).not.toContain('shout');
  expect((await list(account.token, '?toolset=all')).map(({ name }) => name)).toContain('shout');
  const { body } = await product.rpc(account.token, toolCall('shout', { word: 'hi' }));
  expect(body.result.structuredContent).toEqual({ word: 'HI' });
});

test.each(CLIENT_GENERATIONS)(
  'a %s client takes text and images with no structure',
  async (generation) => {
    const { attempt, refused } = await connectAgent(product.url, account.token, generation, true);
    const content = [
      { type: 'text', text: '{"caption":"A cat"}' },
      { type: 'image', ...PICTURE },
    ];
    const plain = await attempt('sketch', { plain: true });
    expect([plain.content, plain.structuredContent]).toEqual([content, undefined]);
    expect(await attempt('sketch', { plain: false })).toMatchObject({
      content,
      structuredContent: { caption: 'A cat' },
    });
    expect(await refused('sketch')).toMatchObject({ code: 'validation_error' });
  },
);

test('a tool that may omit the structure lists no output schema, and the reference still has its fields', () => {
  const registry = product.app.get(ToolRegistry);
  expect(registry.find('sketch').listing).not.toHaveProperty('outputSchema');
  expect(toolReference(registry)).toContain('| `caption` | text |');
});

test('the specification is the same text in the tool and at /llms-full.txt, and is a page too', async () => {
  const { body } = await product.rpc(account.token, toolCall('get_game_sdk_spec', {}));
  const text = await (await fetch(`${product.url}/llms-full.txt`)).text();
  expect(body.result).toEqual({ content: [{ type: 'text', text }] });
  expect(await (await fetch(`${product.url}/docs/game-sdk`)).text()).toMatch(/<h2 id=[^>]*>12\b/);
});

test('over a hundred argument names are refused outright', async () => {
  const names = Object.fromEntries(Array.from({ length: 101 }, (_, index) => [`n${index}`, 0]));
  const { body } = await product.rpc(account.token, toolCall('get_game_sdk_spec', names));
  expect(body.result.structuredContent.message).toContain('at most 100');
});

test.each([
  { method: 'initialize', params: {} },
  { method: 'tools/list', params: { cursor: 5 } },
  { method: 'tools/call', params: { name: 'get_game_sdk_spec', task: {} } },
])('%j is the caller’s error, not the server’s', async (message) => {
  expect((await product.rpc(account.token, message)).body.error).toMatchObject({
    code: -32602,
    data: { code: 'bad_request' },
  });
});
