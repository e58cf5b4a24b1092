import { createHash } from 'node:crypto';
import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { memberPaths, readSdkShape } from './read-sdk-shape.js';

const common = { outdir: 'dist/browser', bundle: true, minify: true, legalComments: 'none' };
const script = {
  ...common,
  inject: ['src/browser/built-ins.ts'],
  target: ['chrome100', 'firefox100', 'safari15.4'],
};

const sdkShape = readSdkShape('docs/game-sdk.d.ts');

const workerPrelude = await build({
  ...script,
  entryPoints: ['src/browser/runtime/indexed-db/worker-prelude.ts'],
  write: false,
});

await rm(common.outdir, { recursive: true, force: true });
await Promise.all([
  build({
    ...script,
    entryPoints: { 'game-runtime': 'src/browser/runtime/main.ts' },
    define: {
      SDK_SHAPE: JSON.stringify(sdkShape),
      WORKER_PRELUDE: JSON.stringify(workerPrelude.outputFiles[0].text),
    },
    // The runtime is injected on one line, and a template literal could hold a line break.
    supported: { 'template-literal': false },
  }),
  build({
    ...script,
    entryPoints: { play: 'src/browser/host/main.ts' },
    format: 'esm',
    splitting: true,
  }),
  build({
    ...script,
    entryPoints: { 'indexed-db': 'src/browser/runtime/indexed-db/stand-in.ts' },
    inject: [...script.inject, 'src/browser/runtime/indexed-db/stand-in-tasks.ts'],
  }),
  build({ ...script, entryPoints: { home: 'src/browser/home/main.ts' } }),
  build({ ...script, entryPoints: { outbox: 'src/browser/outbox/main.ts' }, format: 'esm' }),
  build({ ...script, entryPoints: { playtest: 'src/browser/playtest/main.ts' }, format: 'esm' }),
  build({ ...script, entryPoints: { 'playtest-probe': 'src/browser/playtest/probe/main.ts' } }),
  build({ ...common, entryPoints: ['src/web/styles/site.css', 'src/web/styles/play.css'] }),
]);

// A chat's client loads nothing beside the page of an MCP App, so its script goes inside.
const chatApp = await build({
  ...script,
  entryPoints: ['src/browser/chat/main.ts'],
  format: 'esm',
  write: false,
});
const chatPage = await readFile('src/browser/chat/page.html', 'utf8');
await writeFile(
  'dist/chat-app.html',
  chatPage.replace('</script>', (end) => chatApp.outputFiles[0].text + end),
);

await cp('assets', common.outdir, { recursive: true });

const fingerprints = {};
for (const name of await readdir(common.outdir)) {
  const path = `${common.outdir}/${name}`;
  const bytes = await readFile(path);
  fingerprints[name] = createHash('sha256').update(bytes).digest('hex').slice(0, 12);
  await writeFile(`${path}.br`, brotliCompressSync(bytes));
  await writeFile(`${path}.gz`, gzipSync(bytes, { level: 9 }));
}
await writeFile('dist/assets.json', JSON.stringify(fingerprints));

// For the validator. The server cannot work this out itself, because it ships without TypeScript.
await writeFile('dist/sdk-members.json', JSON.stringify(memberPaths(sdkShape)));
