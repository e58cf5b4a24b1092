import { build } from 'esbuild';

await build({
  entryPoints: {
    'game-runtime': 'src/browser/runtime/main.ts',
    play: 'src/browser/host/main.ts',
  },
  outdir: 'dist/browser',
  bundle: true,
  inject: ['src/browser/built-ins.ts'],
  minify: true,
  target: ['chrome100', 'firefox100', 'safari15.4'],
  // The runtime is injected on one line, and a template literal could hold a line break.
  supported: { 'template-literal': false },
  legalComments: 'none',
});

await build({
  entryPoints: ['src/web/styles/site.css', 'src/web/styles/play.css'],
  outdir: 'dist/browser',
  bundle: true,
  minify: true,
});
