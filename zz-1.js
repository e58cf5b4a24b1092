import { play, ex, drawn } from './zz-try.js';
import { PLAYTHROUGHS, TILE_TUSSLE } from './test/support/example-playthroughs.js';
for (const [n, { boardId, ...args }] of Object.entries(PLAYTHROUGHS))
  await play(n, ex(n), { ...args, clock: 'fast', seed: 1 });
await play('tile', ex('tile-tussle'), { players: TILE_TUSSLE, clock: 'fast' });
const star = /```html\n([^]*?)```/.exec(
  (await import('node:fs')).readFileSync('docs/game-sdk.md', 'utf8'),
)[1];
await play('star', star, {
  clock: 'fast',
  seed: 3,
  script: [
    { action: 'eval', code: `setInterval(() => { if (star) basket = star.x; else start() }, 100)` },
    { action: 'wait', ms: 300000 },
    { action: 'eval', code: '[score, star, performance.now(), new Date()]' },
  ],
});
