import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DecoratedMethods } from '../../platform/decorated-methods.js';
import { RpcError, type Era } from '../endpoint/rpc-error.js';
import { McpErrors } from '../mcp.errors.js';
import type { ToolListing } from '../tools/tool.js';
import { MCP_APP, type AppDefinition, type AppPage } from './mcp-app.decorator.js';

const EXTENSION = 'io.modelcontextprotocol/ui';
const mimeType = 'text/html;profile=mcp-app';

/** What a server that has apps adds to its capabilities, and its answers about resources. */
export type AppResources = NonNullable<ReturnType<AppRegistry['resourcesFor']>>;

/** Every `@McpApp` in the application. They are the server's only resources. */
@Injectable()
export class AppRegistry implements OnModuleInit {
  private readonly apps = new Map<string, { definition: AppDefinition; page: () => AppPage }>();

  constructor(private readonly methods: DecoratedMethods) {}

  onModuleInit(): void {
    for (const { metadata, call } of this.methods.find<AppDefinition>(MCP_APP))
      this.apps.set(metadata.uri, { definition: metadata, page: call as () => AppPage });
  }

  /** Undefined if none of these tools has an app. Their endpoint then offers no resources. */
  resourcesFor(tools: ToolListing[], era: Era) {
    const apps = tools.flatMap(({ _meta }) => (_meta && this.apps.get(_meta.ui.resourceUri)) ?? []);
    if (apps.length === 0) return undefined;
    return {
      capabilities: { resources: {}, extensions: { [EXTENSION]: {} } },
      list: () => ({ resources: apps.map(({ definition }) => ({ ...definition, mimeType })) }),
      listTemplates: () => ({ resourceTemplates: [] }),
      read: ({ params: { uri } }: { params: { uri: string } }) => {
        const page = this.apps.get(uri)?.page();
        if (!page) throw new RpcError(McpErrors.unknownResource({ uri }), era);
        return { contents: [{ uri, mimeType, text: page.html, _meta: { ui: page.ui } }] };
      },
    };
  }
}
