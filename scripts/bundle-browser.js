import { build } from 'esbuild';

await build({ entryPoints: [], outdir: 'dist/browser', bundle: true, minify: true });
