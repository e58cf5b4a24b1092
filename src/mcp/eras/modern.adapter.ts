/* eslint-disable @typescript-eslint/no-deprecated -- McpServer would rebuild every schema for each request */
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import { Settings } from '../../platform/config/settings.js';
import { MCP_OPTIONS } from '../mcp-options.js';
import type { McpOptions } from '../mcp-options.js';
import { McpErrors } from '../mcp.errors.js';
import { SERVER_INFO } from './era-adapter.js';
import type { EraAdapter, Exchange } from './era-adapter.js';

/** Revision 2026-07-28, through @modelcontextprotocol/server. */
@Injectable()
export class ModernAdapter implements EraAdapter {
  constructor(
    @Inject(MCP_OPTIONS) private readonly options: McpOptions,
    private readonly settings: Settings,
  ) {}

  async answer(exchange: Exchange) {
    const { request, message } = exchange;
    if (message.method === 'subscriptions/listen') {
      // The SDK would hold a stream open, and this server never sends a notification.
      throw McpErrors.noNotifications();
    }
    const headers = new Headers({ 'content-type': 'application/json' });
    for (const [name, value] of Object.entries(request.headers)) {
      if (name.startsWith('mcp-')) headers.set(name, String(value));
    }
    const handler = createMcpHandler(() => this.serverFor(exchange), { legacy: 'reject' });
    const response = await handler.fetch(
      new Request(this.settings.mcpUrl, { method: 'POST', headers }),
      { parsedBody: message.envelope },
    );
    return { status: response.status, json: (await response.text()) || undefined };
  }

  private serverFor({ tools, resources, callTool }: Exchange): Server {
    const server = new Server(SERVER_INFO, {
      capabilities: { tools: {}, ...resources?.capabilities },
      instructions: this.options.instructions,
    });
    server.setRequestHandler('tools/list', () => ({ tools }));
    server.setRequestHandler('tools/call', callTool);
    if (resources) {
      server.setRequestHandler('resources/list', resources.list);
      server.setRequestHandler('resources/templates/list', resources.listTemplates);
      server.setRequestHandler('resources/read', resources.read);
    }
    return server;
  }
}
