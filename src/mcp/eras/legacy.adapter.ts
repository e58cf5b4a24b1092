/* eslint-disable @typescript-eslint/no-deprecated -- McpServer would rebuild every schema for each request */
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { INTERNAL_ERROR } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import { header } from '../endpoint/rpc-message.js';
import { MCP_OPTIONS } from '../mcp-options.js';
import type { McpOptions } from '../mcp-options.js';
import { McpErrors } from '../mcp.errors.js';
import { SERVER_INFO } from './era-adapter.js';
import type { EraAdapter, Exchange } from './era-adapter.js';

/** Revisions up to 2025-11-25, through @modelcontextprotocol/sdk. */
@Injectable()
export class LegacyAdapter implements EraAdapter {
  // A Server would otherwise compile its own, which costs more than all the rest of a request.
  private readonly jsonSchemaValidator = new AjvJsonSchemaValidator();

  constructor(@Inject(MCP_OPTIONS) private readonly options: McpOptions) {}

  async answer({ request, message, tools, resources, callTool }: Exchange) {
    if (message.method !== 'initialize') assertSupported(header(request, 'mcp-protocol-version'));
    // With no state, there is nothing for a notification or a client's response to change.
    if (message.id === undefined || message.method === undefined) return { status: 202 };

    const server = new Server(SERVER_INFO, {
      capabilities: { tools: {}, ...resources?.capabilities },
      instructions: this.options.instructions,
      jsonSchemaValidator: this.jsonSchemaValidator,
    });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    server.setRequestHandler(CallToolRequestSchema, callTool);
    if (resources) {
      server.setRequestHandler(ListResourcesRequestSchema, resources.list);
      server.setRequestHandler(ListResourceTemplatesRequestSchema, resources.listTemplates);
      server.setRequestHandler(ReadResourceRequestSchema, resources.read);
    }
    const response = await exchangeOnce(server, message.envelope as JSONRPCMessage);
    // The SDK calls params that fail its schema an internal error. Our own handlers never give that code.
    if ('error' in response && response.error.code === INTERNAL_ERROR) {
      throw McpErrors.paramsInvalid({ method: message.method });
    }
    return { status: 200, json: JSON.stringify(response) };
  }
}

function assertSupported(revision: string | undefined): void {
  if (revision === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(revision)) return;
  throw McpErrors.revisionUnsupported({ revision });
}

/** Stateless Streamable HTTP with JSON answers is one message in and one out. */
function exchangeOnce(server: Server, message: JSONRPCMessage): Promise<JSONRPCMessage> {
  return new Promise((resolve, reject) => {
    const transport: Transport = {
      start: () => Promise.resolve(),
      close: () => Promise.resolve(),
      send: (response) => {
        resolve(response);
        return Promise.resolve();
      },
    };
    server.onerror = reject;
    server.connect(transport).then(() => transport.onmessage?.(message), reject);
  });
}
