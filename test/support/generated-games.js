// Valid Games of an exact size, for benchmarks and load tests. The same seed gives the same file.

const WORDS =
  'ship rock star wave coin door ghost tower laser shield spark orbit cave fuel boss trail'.split(
    ' ',
  );

function chooser(seed) {
  let state = seed >>> 0;
  const number = (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
  const word = () => WORDS[number(WORDS.length)];
  const list = (length, item, glue) => Array.from({ length }, item).join(glue);
  return { number, word, list };
}

const scriptPiece = (id, { number, word, list }) => `
// The ${word()} chases the ${word()} until one of them leaves the screen.
class Actor${id} {
  constructor(x, y, { speed = ${number(9) + 1}, label = '${word()} ${word()}' } = {}) {
    Object.assign(this, { x, y, speed, label, trail: [] });
    this.pattern = [${list(12, () => number(256), ', ')}];
  }
  update(dt, target) {
    const angle = Math.atan2(target.y - this.y, target.x - this.x);
    this.x += Math.cos(angle) * this.speed * dt;
    this.y += Math.sin(angle) * this.speed * dt;
    if (this.trail.length > ${number(40) + 5} && !state.paused) this.trail.shift();
    this.trail.push({ x: this.x, y: this.y, ${word()}: ${number(100)} });
    return this.x < 0 || this.x > canvas.width ? null : this;
  }
  draw() {
    for (let i = 0; i < this.trail.length; i++) {
      context.fillStyle = \`hsl(\${i * ${number(30)}}, 80%, ${number(60) + 20}%)\`;
      context.fillRect(this.trail[i].x, this.trail[i].y, ${number(8) + 2}, ${number(8) + 2});
    }
    context.fillText(this.label.replace(/\\s+/g, '-'), this.x, this.y - 12);
  }
}
spawners.push(() => new Actor${id}(${number(640)}, ${number(360)}));
`;

const markupPiece = (id, { number, word, list }) => `
<section id="room-${id}" class="room ${word()}" data-exits="${list(3, word, ',')}" hidden>
  <h2>The ${word()} &amp; the ${word()}</h2>
  <p>${list(14, word, ' ')} <em>${word()}</em> ${list(8, word, ' ')}.</p>
  <svg viewBox="0 0 64 64"><path d="M${list(10, () => number(64), ' ')}z" fill="#${number(900) + 100}"/></svg>
  <table><tr>${list(4, () => `<td class="${word()}">${number(99)}</td>`, '')}</tr></table>
  <ul>
    <li><a href="#room-${number(id + 1)}">Back to the ${word()}</a></li>
    <li><button style="width: ${number(80) + 40}px" onclick="enter(${id + 1})">On</button></li>
  </ul>
</section>
`;

const page = (markup, script) => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Generated Game</title>
<style>body { margin: 0; background: #111; color: #eee } canvas { width: 100% }</style>
</head>
<body>
<canvas width="640" height="360"></canvas>${markup}
<script>
const canvas = document.querySelector('canvas');
const context = canvas.getContext('2d');
const state = { paused: false, x: 320, y: 180, actors: [] };
const spawners = [];
function enter(room) { document.getElementById('room-' + room)?.removeAttribute('hidden'); }
${script}
addEventListener('pointerdown', () => state.actors.push(...spawners.slice(0, 5).map((make) => make())));
requestAnimationFrame(function frame() {
  context.clearRect(0, 0, canvas.width, canvas.height);
  state.actors = state.actors.filter((actor) => actor.update(1, state));
  state.actors.forEach((actor) => actor.draw());
  requestAnimationFrame(frame);
});
enter(0);
MiraDock.ready();
</script>
</body>
</html>
`;

/**
 * @param {number} bytes The exact size, at least 1,024.
 * @param {{ seed?: number, heavy?: 'script' | 'markup' }} [options] What fills the file.
 */
export function generateGame(bytes, { seed = 1, heavy = 'script' } = {}) {
  const choose = chooser(seed);
  const room = bytes - page('', '').length;
  let filling = '';
  for (let id = 0; ; id++) {
    const piece = (heavy === 'script' ? scriptPiece : markupPiece)(id, choose);
    if (filling.length + piece.length > room) break;
    filling += piece;
  }
  filling = filling.padEnd(room);
  return heavy === 'script' ? page('', filling) : page(filling, '');
}
