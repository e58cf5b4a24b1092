// Small Games that start cleanly and go wrong later. Each has one line that is either `broken` or
// `fixed`, and one playtest that tells the two apart.

const run = (code) => ({ action: 'eval', code });
const check = (code) => ({ action: 'expect', code });
const until = (code, ms) => ({ action: 'waitFor', code, ms });
const wait = (ms) => ({ action: 'wait', ms });
const SPACE = { action: 'key', key: 'Space' };
const PHONE = { width: 360, height: 640, touch: true };

export const BROKEN_GAMES = [
  {
    name: 'throws on level 3',
    code: (line) => `const speeds = ${line};
      let level = 1, speed = speeds[0].run;
      setInterval(() => { if (level < 3) speed = speeds[level++].run; }, 40000);`,
    broken: '[{ run: 1 }, { run: 2 }]',
    fixed: '[{ run: 1 }, { run: 2 }, { run: 3 }]',
    playtest: { script: [until('level === 3', 90_000)] },
    problem: { code: 'uncaught_error', line: 7 },
  },
  {
    name: 'never loads its save',
    code: (line) => `let coins = Number(localStorage.getItem(${line}));
      onkeydown = () => localStorage.setItem('coins', ++coins);`,
    broken: `'coin'`,
    fixed: `'coins'`,
    playtest: { script: [SPACE, SPACE, { action: 'reload' }, check('coins === 2')] },
    problem: { code: 'expect_failed', step: 3, message: 'expect gave false: coins was 0' },
  },
  {
    name: 'crashes on a save of its last version',
    code: (line) => `const save = ${line};
      onkeydown = () => save.bag.push('key');`,
    broken: 'JSON.parse(localStorage.hero ?? null) ?? { level: 1, bag: [] }',
    fixed: '{ level: 1, bag: [], ...JSON.parse(localStorage.hero ?? null) }',
    playtest: { saves: { hero: { level: 7 } }, script: [SPACE, check('save.level === 7')] },
    problem: { code: 'uncaught_error', line: 6 },
  },
  {
    name: 'ignores a finger',
    code: (line) => `let paddle = 0;
      view.style.touchAction = 'none';
      view.addEventListener(${line}, ({ clientX }) => (paddle = clientX));`,
    broken: `'mousemove'`,
    fixed: `'pointermove'`,
    playtest: {
      viewport: PHONE,
      script: [{ action: 'drag', x: 50, y: 100, toX: 250, toY: 100 }, check('paddle === 250')],
    },
    problem: { code: 'expect_failed', step: 1 },
  },
  {
    name: 'never moves the second player',
    code: (line) => `let room;
      MiraDock.rooms.quickMatch().then((entered) => (room = entered));
      onkeydown = () => ${line} room.setState({ [room.me]: 1 });`,
    broken: 'room.isHost &&',
    fixed: '',
    playtest: {
      players: [
        { script: [until('room.isReady'), SPACE, until('room.state[room.players[1].id]', 1000)] },
        { script: [until('room.isReady'), SPACE] },
      ],
    },
    problem: { code: 'expect_failed', step: 2 },
  },
  {
    name: 'has the same daily puzzle every day',
    code: (line) => `const puzzle = ${line} % 1000;`,
    broken: 'new Date().getFullYear()',
    fixed: 'Math.floor(Date.now() / 864e5)',
    playtest: {
      date: '2030-05-01',
      script: [
        run('sessionStorage.first = puzzle'),
        { action: 'reload', date: '2030-05-01T23:50' },
        check('puzzle == sessionStorage.first'),
        { action: 'reload', date: '2030-05-02' },
        check('puzzle != sessionStorage.first'),
      ],
    },
    problem: { code: 'expect_failed', step: 4 },
  },
  {
    name: 'forgets what the player bought',
    code: (line) => `let isGolden = false;
      MiraDock.store.entitlements().then((held) => (isGolden = ${line}));`,
    broken: `held.includes('gold')`,
    fixed: `held.some(({ sku }) => sku === 'gold')`,
    playtest: { entitlements: ['gold'], script: [check('isGolden')] },
    problem: { code: 'expect_failed', step: 0 },
  },
  {
    name: 'locks out a guest who does not sign in',
    code: (line) => `let isPlaying = false;
      onkeydown = () => MiraDock.requestSignIn()${line}.then(() => (isPlaying = true), () => {});`,
    broken: '',
    fixed: '.catch(() => {})',
    playtest: { guest: true, script: [SPACE, until('isPlaying', 1000)] },
    problem: { code: 'expect_failed', step: 1 },
  },
  {
    name: 'stops running when the player jumps',
    code: (line) => `const held = new Set();
      let x = 0;
      onkeydown = ({ code }) => held.add(code);
      onkeyup = ({ code }) => ${line};
      setInterval(() => held.has('ArrowRight') && x++, 100);`,
    broken: 'held.clear()',
    fixed: 'held.delete(code)',
    playtest: {
      script: [{ action: 'keyDown', key: 'ArrowRight' }, SPACE, wait(2000), check('x >= 20')],
    },
    problem: { code: 'expect_failed', step: 3 },
  },
  {
    name: 'stops its clock when the host drops out',
    code: (line) => `let room;
      MiraDock.rooms.join().then((entered) => {
        room = entered;
        const wasHost = room.isHost;
        setInterval(() => ${line} && room.setState({ clock: (room.state.clock ?? 0) + 1 }).catch(() => {}), 500);
      });`,
    broken: 'wasHost',
    fixed: 'room.isHost',
    playtest: {
      players: [
        { script: [until('room.state.clock >= 2'), { action: 'disconnect' }] },
        { script: [until('room.state.clock >= 6')] },
      ],
    },
    problem: { code: 'expect_failed', step: 0 },
  },
  {
    name: 'sends no number as its final score',
    code: (line) => `let score${line}, isOver = false;
      setInterval(() => score++, 1000);
      setTimeout(() => MiraDock.leaderboards.submit('best', score).catch(() => {}).then(() => (isOver = true)), 60000);`,
    broken: '',
    fixed: ' = 0',
    playtest: { script: [until('isOver', 70_000)] },
    problem: { code: 'sdk_call_failed' },
  },
  {
    name: 'puts its retry button outside a phone',
    code: (line) => `setTimeout(() => document.body.insertAdjacentHTML('beforeend',
      '<button style="position: fixed; top: 200px; left: ${line}">Try again</button>'), 3000);`,
    broken: '600px',
    fixed: '40%',
    playtest: { viewport: PHONE, script: [{ action: 'tap', text: 'Try again' }] },
    problem: { code: 'step_failed', step: 0 },
  },
];
