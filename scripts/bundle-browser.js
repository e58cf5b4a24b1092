import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

const common = { outdir: 'dist/browser', bundle: true, minify: true, legalComments: 'none' };
const script = {
  ...common,
  inject: ['src/browser/built-ins.ts'],
  target: ['chrome100', 'firefox100', 'safari15.4'],
};

await rm(common.outdir, { recursive: true, force: true });
await Promise.all([
  build({
    ...script,
    entryPoints: { 'game-runtime': 'src/browser/runtime/main.ts' },
    // The runtime is injected on one line, and a template literal could hold a line break.
    supported: { 'template-literal': false },
  }),
  build({
    ...script,
    entryPoints: { play: 'src/browser/host/main.ts' },
    format: 'esm',
    splitting: true,
  }),
  build({ ...script, entryPoints: { playtest: 'src/browser/playtest/main.ts' }, format: 'esm' }),
  build({ ...common, entryPoints: ['src/web/styles/site.css', 'src/web/styles/play.css'] }),
]);
