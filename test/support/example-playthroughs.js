// Scripts that play each example Game to its end, as an agent would write them. Each one's last two
// values are the score and, after a reload, what the Game has read from its save.

const run = (code) => ({ action: 'eval', code });
const check = (code) => ({ action: 'expect', code });
const until = (code, ms) => ({ action: 'waitFor', code, ms });
const tap = (text) => ({ action: 'tap', text });
const RELOAD = { action: 'reload' };

export const PLAYTHROUGHS = {
  'dusk-skipper': {
    boardId: 'distance',
    script: [
      run(`setInterval(() => {
        if (phase === 'flying' && skips < 12 && hop.age > hop.seconds - 0.03)
          dispatchEvent(new KeyboardEvent('keydown', { code: 'Space' }));
      }, 10)`),
      tap('Throw'),
      until(`phase === 'sunk'`, 60_000),
      check('skips === 12'),
      run('Math.round(metres)'),
      RELOAD,
      run('best'),
    ],
  },
  'maple-rake': {
    boardId: 'stars',
    viewport: { width: 360, height: 640, touch: true },
    script: [
      run(`function bot() {
        if (solved && progress.garden <= 3) return byId('next').click();
        if (solved || isSliding()) return;
        const after = (key) => fewestStrokes(garden, slide(garden, current(), KEYS[key]));
        const [code] = Object.keys(KEYS).sort((a, b) => after(a) - after(b));
        dispatchEvent(new KeyboardEvent('keydown', { code }));
      }`),
      { action: 'drag', x: 100, y: 300, toX: 200, toY: 300 },
      check('strokes.length === 1'),
      tap('Undo'),
      run('setInterval(bot, 300)'),
      until('progress.garden === 4', 60_000),
      run('progress.stars'),
      RELOAD,
      run('progress.stars'),
    ],
  },
  'wisp-lasso': {
    boardId: 'best',
    script: [
      tap('Play'),
      { action: 'keyDown', key: 'ArrowRight' },
      until(`phase === 'menu'`, 50_000),
      { action: 'keyUp', key: 'ArrowRight' },
      run('score'),
      RELOAD,
      run('best'),
    ],
  },
};

const roll = (key) => [
  { action: 'key', key },
  { action: 'wait', ms: 2000 },
];
const finish = [
  until('room.state.clock === 0', 40_000),
  run(`[room.isHost, room.state.round, tilesOf(1), tilesOf(2), part('status').textContent]`),
];

/** The host paints two edges, and reloads between them. The other player paints one. */
export const TILE_TUSSLE = [
  {
    script: [
      until('room?.state.clock > 0'),
      check('room.isHost'),
      ...roll('ArrowRight'),
      RELOAD,
      until('room'),
      ...roll('ArrowDown'),
      ...finish,
    ],
  },
  { guest: true, script: [until('room?.state.clock > 0'), ...roll('ArrowLeft'), ...finish] },
];
