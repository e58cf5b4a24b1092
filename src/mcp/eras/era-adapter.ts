import type { FastifyRequest } from 'fastify';
import { PACKAGE_VERSION } from '../../platform/package.js';
import type { AppResources } from '../apps/app-registry.js';
import type { RpcMessage } from '../endpoint/rpc-message.js';
import type { ToolResult } from '../tools/tool-results.js';
import type { ToolListing } from '../tools/tool.js';

export const SERVER_INFO = { name: 'miradock', title: 'MiraDock', version: PACKAGE_VERSION };

/** A message that has passed the guards, with all that can answer it. */
export interface Exchange {
  request: FastifyRequest;
  message: RpcMessage;
  tools: ToolListing[];
  resources: AppResources | undefined;
  callTool: () => Promise<ToolResult>;
}

/** Lets one generation of the MCP SDK answer an exchange. */
export interface EraAdapter {
  /** The JSON body is absent from the answer to a notification. */
  answer(exchange: Exchange): Promise<{ status: number; json?: string }>;
}
