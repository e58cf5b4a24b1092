import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transformFileSync } from '@swc/core';

const OPTIONS = {
  sourceMaps: 'inline',
  jsc: {
    target: 'es2023',
    parser: { syntax: 'typescript', tsx: true, decorators: true },
    transform: {
      legacyDecorator: true,
      decoratorMetadata: true,
      useDefineForClassFields: false,
      react: { runtime: 'automatic', importSource: 'preact' },
    },
  },
};

/** Source names its imports as they are after the build, with `.js`. */
export function resolve(specifier, context, next) {
  if (!specifier.startsWith('.') || context.parentURL.includes('/node_modules/'))
    return next(specifier);
  const sources = ['.ts', '.tsx'].map((ending) => specifier.replace(/\.js$/, ending));
  return next(
    sources.find((source) => existsSync(new URL(source, context.parentURL))) ?? specifier,
  );
}

export function load(url, context, next) {
  if (!/\.tsx?$/.test(new URL(url).pathname)) return next(url);
  const { code: source } = transformFileSync(fileURLToPath(url), OPTIONS);
  return { format: 'module', source, shortCircuit: true };
}
