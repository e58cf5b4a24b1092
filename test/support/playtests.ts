import { WorkerModule } from '../../src/app/worker.module.js';
import { chromiumPath } from './chromium.js';
import { useProduct } from './product.js';

/** A valid Game that draws something. `script` starts on line 5. */
export const drawnGame = (script = '', markup = '') => `<!doctype html>
<meta name="viewport" content="width=device-width">
<canvas id="view" width="400" height="300"></canvas>${markup}
<script>const pen = view.getContext('2d'); pen.fillRect(50, 50, 100, 100);
${script}
</script>`;

/** The product with a worker that has Chromium. */
export function usePlaytests(env = {}) {
  const settings = { PLAYTEST_CONCURRENCY: '1', CHROMIUM_PATH: chromiumPath(), ...env };
  return useProduct(settings, [WorkerModule]);
}
