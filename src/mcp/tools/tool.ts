import { toAppError } from '../../platform/unexpected-error.js';
import type { Caller } from '../caller.js';
import type { ToolAnnotations, ToolDefinition } from '../mcp-tool.decorator.js';
import { inputJsonSchema, outputJsonSchema } from './json-schemas.js';
import type { ObjectSchema } from './json-schemas.js';
import { parseArguments } from './parse-arguments.js';
import { errorResult, successResult } from './tool-results.js';
import type { ToolResult } from './tool-results.js';

/** A tool as `tools/list` shows it. */
export interface ToolListing {
  name: string;
  title: string;
  description: string;
  inputSchema: ObjectSchema;
  outputSchema?: ObjectSchema;
  annotations: ToolAnnotations & { title: string };
  _meta?: { ui: { resourceUri: string }; 'ui/resourceUri': string };
}

export class Tool {
  readonly listing: ToolListing;

  constructor(
    readonly definition: ToolDefinition,
    private readonly handler: (args: unknown, caller: Caller) => unknown,
  ) {
    const { name, title, description, input, output, annotations, app } = definition;
    const listsOutput = output !== 'text' && !definition.mayOmitStructure;
    this.listing = {
      name,
      title,
      description,
      inputSchema: inputJsonSchema(input),
      ...(listsOutput && { outputSchema: outputJsonSchema(output) }),
      annotations: { title, ...annotations },
      // Early clients of MCP Apps read the flat key.
      ...(app && { _meta: { ui: { resourceUri: app }, 'ui/resourceUri': app } }),
    };
  }

  /** Never rejects: whatever goes wrong inside a tool is a result that the model can read. */
  async run(rawArguments: unknown, caller: Caller, requestId: string): Promise<ToolResult> {
    try {
      const { input } = this.definition;
      const { args, ignored } = parseArguments(rawArguments, input, this.listing.inputSchema);
      return successResult((await this.handler(args, caller)) as object | string, ignored);
    } catch (error) {
      return errorResult(toAppError(error, requestId));
    }
  }
}
