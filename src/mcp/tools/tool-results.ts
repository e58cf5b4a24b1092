import type { AppError } from '../../platform/errors.js';
import { quote } from '../../platform/text.js';

// Some clients show only the text and others only the structured part, so each holds everything.

export interface ToolResult {
  [member: string]: unknown;
  content: { type: 'text'; text: string }[];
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
  return { content: textBlocks(JSON.stringify(structuredContent)), structuredContent };
}

export function errorResult({ code, message, details }: AppError): ToolResult {
  return {
    isError: true,
    content: textBlocks(`${message}\n${JSON.stringify({ code, ...details })}`),
    structuredContent: { code, error_code: code, message, ...details },
  };
}
