import { Module } from '@nestjs/common';
import type { DynamicModule, Type } from '@nestjs/common';
import { AppRegistry } from './apps/app-registry.js';
import { LegacyAdapter } from './eras/legacy.adapter.js';
import { ModernAdapter } from './eras/modern.adapter.js';
import { MCP_OPTIONS } from './mcp-options.js';
import type { McpOptions } from './mcp-options.js';
import { McpController } from './mcp.controller.js';
import { ToolDispatcher } from './tool-dispatcher.js';
import { ToolRegistry } from './tools/tool-registry.js';

@Module({
  controllers: [McpController],
  providers: [AppRegistry, ToolRegistry, ToolDispatcher, LegacyAdapter, ModernAdapter],
})
export class McpModule {
  /** `authentication` is a module that exports a `CallerAuthenticator`. */
  static forRoot({
    authentication,
    ...options
  }: McpOptions & { authentication: Type }): DynamicModule {
    return {
      module: McpModule,
      imports: [authentication],
      providers: [{ provide: MCP_OPTIONS, useValue: options }],
    };
  }
}
