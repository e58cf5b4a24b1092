import { Controller, Delete, Get, Post, Req, Res, UseFilters, UseGuards } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Settings } from '../platform/config/settings.js';
import { Allow } from '../platform/http/allow.decorator.js';
import { AppRegistry } from './apps/app-registry.js';
import { toolsetOf } from './endpoint/addresses.js';
import { CredentialGuard } from './endpoint/credential.guard.js';
import { CallerLimits, InvalidCredentialLimit } from './endpoint/request-limits.js';
import { RpcErrorFilter } from './endpoint/rpc-error.filter.js';
import { TransportGuard } from './endpoint/transport.guard.js';
import { LegacyAdapter } from './eras/legacy.adapter.js';
import { ModernAdapter } from './eras/modern.adapter.js';
import { McpErrors } from './mcp.errors.js';
import { ToolDispatcher } from './tool-dispatcher.js';
import { ToolRegistry } from './tools/tool-registry.js';

const PATHS = ['mcp', 'mcp/all'];

@Controller()
@Allow('mcp-credential')
@UseGuards(TransportGuard)
@UseFilters(RpcErrorFilter)
export class McpController {
  constructor(
    private readonly settings: Settings,
    private readonly registry: ToolRegistry,
    private readonly apps: AppRegistry,
    private readonly dispatcher: ToolDispatcher,
    private readonly legacy: LegacyAdapter,
    private readonly modern: ModernAdapter,
  ) {}

  @Post(PATHS)
  @RouteConfig({ readsOwnBody: true })
  @UseGuards(CredentialGuard, InvalidCredentialLimit, CallerLimits)
  async handle(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const { caller, message } = request.mcp ?? {};
    if (!caller || !message) {
      const wasSent = request.headers.authorization !== undefined;
      throw McpErrors.credentialRequired({ wasSent, publicUrl: this.settings.PUBLIC_URL });
    }
    this.dispatcher.assertScope(message, caller);

    const tools = this.registry.list(toolsetOf(request));
    const { status, json } = await this[message.era].answer({
      request,
      message,
      tools,
      resources: this.apps.resourcesFor(tools, message.era),
      callTool: () => this.dispatcher.call(message, caller, request.id),
    });
    if (json !== undefined) reply.type('application/json');
    void reply.status(status).send(json);
  }

  @Get(PATHS)
  openStream(): never {
    throw McpErrors.postOnly();
  }

  @Delete(PATHS)
  disconnect(): never {
    throw McpErrors.postOnly();
  }
}
