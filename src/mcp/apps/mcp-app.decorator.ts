import { SetMetadata } from '@nestjs/common';

export const MCP_APP = Symbol('MCP app');

export type AppUri = `ui://${string}`;

export interface AppDefinition {
  /** A tool names this as its `app`. */
  uri: AppUri;
  name: string;
  title: string;
}

export interface AppPage {
  html: string;
  /** What the page asks of its client, such as hosts to load from. The extension defines the fields. */
  ui: Record<string, unknown>;
}

/**
 * Publishes a provider's method as an MCP App: a page in which a client shows a tool's result. Any
 * credential may read it, so it must hold nobody's data.
 */
export function McpApp(
  definition: AppDefinition,
): (target: object, key: string, descriptor: TypedPropertyDescriptor<() => AppPage>) => void {
  return SetMetadata(MCP_APP, definition);
}
