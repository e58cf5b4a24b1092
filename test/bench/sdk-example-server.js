// The baseline: the MCP SDK's stateless pattern, which is a new McpServer and transport for each
// request. It has our tools' schemas, handlers that do nothing, no auth and no database.
import 'reflect-metadata';
import { readdirSync } from 'node:fs';
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { MCP_TOOL } from '../../dist/src/mcp/mcp-tool.decorator.js';

const modules = new URL('../../dist/src/modules/', import.meta.url);
const files = readdirSync(modules, { recursive: true }).filter((file) =>
  file.endsWith('.tools.js'),
);
const exported = await Promise.all(files.map((file) => import(new URL(file, modules))));
const definitions = exported
  .flatMap(Object.values)
  .flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype).map((name) => prototype[name]))
  .flatMap((method) => Reflect.getMetadata(MCP_TOOL, method) ?? []);

const doNothing = () => ({ content: [{ type: 'text', text: 'done' }] });

const app = createMcpExpressApp();
app.post('/mcp', async (request, response) => {
  const server = new McpServer({ name: 'baseline', version: '1' });
  for (const { name, title, description, annotations, input, output } of definitions) {
    const outputSchema = output === 'text' ? undefined : output.shape;
    server.registerTool(
      name,
      { title, description, annotations, inputSchema: input.shape, outputSchema },
      doNothing,
    );
  }
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  response.on('close', () => server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, request.body);
});
app.listen(process.env.PORT, '127.0.0.1', () => console.log('Listening'));
