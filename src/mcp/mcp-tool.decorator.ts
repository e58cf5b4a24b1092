import { SetMetadata } from '@nestjs/common';
import type { z } from 'zod/v3';
import type { Agent } from '../platform/actor.js';
import type { AppUri } from './apps/mcp-app.decorator.js';

export const MCP_TOOL = Symbol('MCP tool');

export interface ToolAnnotations {
  readOnlyHint: boolean;
  destructiveHint: boolean;
  idempotentHint: boolean;
  openWorldHint: boolean;
}

export const READ_ONLY: ToolAnnotations = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};

/** For a tool that changes something. `public` means that other people can see the change. */
export function writes(effects: {
  destructive: boolean;
  idempotent: boolean;
  public: boolean;
}): ToolAnnotations {
  return {
    readOnlyHint: false,
    destructiveHint: effects.destructive,
    idempotentHint: effects.idempotent,
    openWorldHint: effects.public,
  };
}

type ToolOutput = z.AnyZodObject | 'text';

export interface ToolDefinition<
  Input extends z.AnyZodObject = z.AnyZodObject,
  Output extends ToolOutput = ToolOutput,
> {
  name: string;
  title: string;
  description: string;
  input: Input;
  /** `text` is for a document to read, which a structured copy would only double in size. */
  output: Output;
  /**
   * Lets the tool answer `withoutStructure`. Its listing then has no output schema, since clients
   * throw when a tool that lists one returns no `structuredContent`.
   */
  mayOmitStructure?: true;
  /** The least that a credential must allow. `write-token` also shuts OAuth tokens out. */
  access: 'read' | 'write' | 'write-token';
  /** Shuts out an anonymous sandbox until a person claims it. */
  needsClaim?: boolean;
  annotations: ToolAnnotations;
  /** Gives calls the large request limit, for arguments that hold a file. */
  largeBody?: boolean;
  /** The `@McpApp` that shows the result, in a client that can. */
  app?: AppUri;
}

type Handler<Input extends z.AnyZodObject, Output extends ToolOutput> = (
  args: z.output<Input>,
  agent: Agent,
) => Promise<Output extends z.AnyZodObject ? z.output<Output> : string>;

/** Publishes a provider's method as a tool. The compiler holds the method to both schemas. */
export function McpTool<Input extends z.AnyZodObject, Output extends ToolOutput>(
  definition: ToolDefinition<Input, Output>,
): <Method extends Handler<Input, Output>>(
  target: object,
  key: string,
  descriptor: TypedPropertyDescriptor<Method>,
) => void {
  return SetMetadata(MCP_TOOL, definition);
}
