import { Injectable } from '@nestjs/common';
import { Settings } from '../platform/config/settings.js';
import { AppError } from '../platform/errors.js';
import { quote } from '../platform/text.js';
import type { Caller } from './caller.js';
import { RpcError } from './endpoint/rpc-error.js';
import type { RpcMessage } from './endpoint/rpc-message.js';
import { ToolRegistry } from './tools/tool-registry.js';
import type { ToolResult } from './tools/tool-results.js';

@Injectable()
export class ToolDispatcher {
  constructor(
    private readonly registry: ToolRegistry,
    private readonly settings: Settings,
  ) {}

  /** An unknown tool, or one that the credential does not reach, is a JSON-RPC error. */
  async call(
    { toolCall, era }: RpcMessage,
    caller: Caller,
    requestId: string,
  ): Promise<ToolResult> {
    const name = toolCall?.name ?? '';
    const tool = this.registry.find(name);
    if (!tool) {
      const message = `There is no tool named ${quote(name)}. Call tools/list for the names.`;
      throw new RpcError(new AppError('validation_error', message), era);
    }
    if (tool.definition.access !== 'read' && !caller.canWrite) {
      const message = `${name} needs a credential that can write, and this one only reads. Create a write token at ${this.settings.PUBLIC_URL}/app/mcp.`;
      throw new RpcError(new AppError('permission_denied', message), era);
    }
    return tool.run(toolCall?.arguments, caller, requestId);
  }
}
