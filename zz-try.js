import 'reflect-metadata';
import { readFileSync, writeFileSync } from 'node:fs';
import { playHere } from './dist/src/app/commands/playtest-here.js';
import { offlineSettings } from './dist/src/app/commands/game-file.js';
import { oneFileBuild } from './dist/src/modules/game-sdk/files/game-build.js';
export const ex = (n) => readFileSync(`examples/${n}/game.html`, 'utf8');
export const drawn = (script = '', markup = '') => `<!doctype html>
<meta name="viewport" content="width=device-width">
<canvas id="view" width="400" height="300"></canvas>${markup}
<script>const pen = view.getContext('2d'); pen.fillRect(50, 50, 100, 100);
${script}
</script>`;
export async function play(name, html, args) {
  const t = performance.now();
  const { result, images } = await playHere('x', oneFileBuild(html), args, offlineSettings()).catch(
    (e) => ({ result: e.message, images: [] }),
  );
  images.forEach((d, i) => writeFileSync(`/tmp/t/${name}-${i}.jpg`, d, 'base64'));
  const json = JSON.stringify(result);
  console.log(
    `== ${name} ${Math.round(performance.now() - t)} ms ${json.length} B\n${json.slice(0, 3500)}`,
  );
}
