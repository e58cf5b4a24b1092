import type { AppError } from '../../platform/errors.js';
import { quote } from '../../platform/text.js';

// Some clients show only the text and others only the structured part, so each holds everything.

export interface ToolImage {
  /** Base64. */
  data: string;
  mimeType: string;
}

const images = new WeakMap<object, ToolImage[]>();

/** Attaches images to a tool's output. They become image blocks in the result, which a model can see. */
export function withImages<Output extends object>(output: Output, pictures: ToolImage[]): Output {
  images.set(output, pictures);
  return output;
}

const unstructured = new WeakSet<object>();

/**
 * Sends a tool's output as text alone, for clients that drop images when a result has
 * `structuredContent`. The tool must declare `mayOmitStructure`.
 */
export function withoutStructure<Output extends object>(output: Output): Output {
  unstructured.add(output);
  return output;
}

export interface ToolResult {
  [member: string]: unknown;
  content: ({ type: 'text'; text: string } | ({ type: 'image' } & ToolImage))[];
  structuredContent?: Record<string, unknown>;
  isError?: true;
}

const textBlocks = (...texts: string[]) => texts.map((text) => ({ type: 'text' as const, text }));

export function successResult(output: object | string, ignored: string[]): ToolResult {
  if (typeof output === 'string') {
    const notes = ignored.length > 0 ? [`Ignored arguments: ${ignored.map(quote).join(', ')}`] : [];
    return { content: textBlocks(output, ...notes) };
  }
  const structuredContent = { ...output, ...(ignored.length > 0 && { ignoredArguments: ignored }) };
  const pictures = (images.get(output) ?? []).map((image) => ({
    type: 'image' as const,
    ...image,
  }));
  return {
    content: [...textBlocks(JSON.stringify(structuredContent)), ...pictures],
    ...(!unstructured.has(output) && { structuredContent }),
  };
}

export function errorResult({ code, message, details }: AppError): ToolResult {
  return {
    isError: true,
    content: textBlocks(`${message}\n${JSON.stringify({ code, ...details })}`),
    structuredContent: { code, error_code: code, message, ...details },
  };
}
