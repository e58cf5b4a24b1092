import { gzipSync } from 'node:zlib';
import { io } from 'socket.io-client';
import { MatchUpkeepService } from '../../src/modules/matches/match-upkeep.service.js';
import { DAY, HOUR } from '../../src/platform/clock.js';
import { atOnce, tally } from '../support/counting.js';
import {
  countingRules,
  DAILY_RULES,
  gameWithRules,
  LIMIT_BREAKERS,
  seatIn,
  startMatch,
} from '../support/matches.js';
import { board, openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { registerSandbox } from '../support/sandboxes.js';
import { callerOf } from '../support/sign-up.js';
import { publishFiles } from '../support/uploads.js';
import { createVisitor, PASSWORD, signedInVisitor } from '../support/visitor.js';
import { until } from '../support/waiting.js';

const product = useProduct({
  LIMIT_MATCHES_PER_PLAYER: '3',
  LIMIT_MATCHES_PER_ADDRESS: '30',
  LIMIT_FINISHED_MATCHES: '2',
});
let creator;
beforeAll(async () => (creator = await product.createCreator()));

async function publish(rules = countingRules(), owner = creator) {
  const game = await owner.publish({ html: gameWithRules(rules), maxPlayers: 4 });
  const call = (name, args?) => owner.call(name, { gameId: game.gameId, ...args });
  const open = async (visitor = createVisitor(product.url), query = '') => ({
    ...(await openPlay(visitor, game.playUrl + query)),
    visitor,
  });
  return {
    ...game,
    call,
    open,
    start: async (count = 2) => startMatch(await atOnce(count, () => open())),
  };
}
const member = async () => signedInVisitor(product.url, await product.createAccount());
const signIn = async ({ visitor }, account?) =>
  visitor.post('/login', {
    username: (account ?? (await product.createAccount())).username,
    password: PASSWORD,
  });
const documentOf = async ({ config }) =>
  (await createVisitor(product.url).get(config.documentPath)).text;
const upkeep = () => product.app.get(MatchUpkeepService);

describe('a match', () => {
  test('waits, begins, gives each their own view, and ends', async () => {
    const game = await publish();
    const one = await seatIn(await game.open());
    expect(one).toMatchObject({ status: 'waiting', view: null, me: 1, seats: 2, turn: [] });
    expect((await one.attempt('add', 1)).message).toContain('waiting');
    const two = await seatIn(await game.open(await member()), {
      how: 'join',
      code: ` ${one.code.toLowerCase()}`,
    });
    expect(two).toMatchObject({ status: 'playing', me: 2, turn: [1], isMyTurn: false });
    expect(two.players.map(({ isGuest }) => isGuest)).toEqual([true, false]);
    expect(JSON.stringify(two)).not.toContain((await one.open()).view.own);

    expect(await two.attempt('add', 1)).toMatchObject({
      sdk_code: 'move_refused',
      message: 'It is not your turn.',
    });
    expect(await one.attempt('add', 11)).toMatchObject({
      sdk_code: 'move_refused',
      message: 'Add 0 to 10',
    });
    expect((await one.attempt('add', 'x'.repeat(3000))).message).toContain('at most 2 KiB');
    await one.move('add', 4);
    expect(await two.move('add', 6)).toMatchObject({
      status: 'over',
      view: { sum: 10 },
      result: { winners: [2] },
    });

    const stranger = await game.open();
    expect((await stranger.attempt('matches/open', { matchId: one.id })).body.code).toBe(
      'not_found',
    );
    expect(
      (await stranger.attempt('matches/enter', { how: 'join', code: one.code })).body.sdk_code,
    ).toBe('room_full');
    const elsewhere = await (await publish()).open(one.play.visitor);
    expect((await elsewhere.attempt('matches/open', { matchId: one.id })).body.code).toBe(
      'not_found',
    );
    expect((await one.play.call('matches/mine')).matches).toMatchObject([
      { id: one.id, status: 'over' },
    ]);
  });

  test('takes one of 20 moves for a turn, and a repeated move once', async () => {
    const [alone] = await (await publish()).start(1);
    const answers = await atOnce(20, () => alone.attempt('add', 1));
    expect(tally(answers.map(({ sdk_code }) => sdk_code ?? 'ok'))).toEqual({
      ok: 1,
      move_refused: 19,
    });
    const request = (await alone.open()).request('add', 2);
    const repeats = await atOnce(10, () => alone.play.call('matches/move', request));
    expect(new Set(repeats.map(({ revision }) => revision)).size).toBe(1);
    expect((await alone.open()).view.sum).toBe(3);
  });

  test('takes the moves of all whose turn it is at once', async () => {
    const seats = await (await publish(countingRules('turn: () => [1, 2, 3, 4]'))).start(4);
    await Promise.all(seats.map((seat) => seat.move('add', 2)));
    expect((await seats[0].open()).view.sum).toBe(8);
  });

  test('is found by quickMatch, with no seat given twice and nobody left over', async () => {
    const game = await publish();
    const seats = await atOnce(12, async (index) =>
      seatIn(await game.open(), { how: 'quickMatch', players: 3, options: `${index % 2}` }),
    );
    expect(Object.values(tally(seats.map(({ id }) => id)))).toEqual([3, 3, 3, 3]);
    expect(new Set(seats.map(({ id, me }) => id + me)).size).toBe(12);
    const waiting = await seatIn(seats[0].play, { how: 'quickMatch' });
    expect((await seatIn(seats[0].play, { how: 'quickMatch' })).id).toBe(waiting.id);
    expect((await waiting.resign()).result.reason).toBe('cancelled');
    expect((await seatIn(seats[1].play, { how: 'quickMatch' })).players).toHaveLength(1);
  });

  test("tells a page's socket of each change, and a stranger's of none", async () => {
    const [one, two] = await (await publish()).start();
    const { watchKey } = await two.play.call('matches/open', { matchId: two.id });
    const [own, forged] = [watchKey, `${watchKey}x`].map((key) =>
      io(product.url, {
        path: '/api/play/matches/socket',
        transports: ['websocket'],
        auth: { watchKey: key },
        forceNew: true,
      }),
    );
    const heard = [];
    own.onAny((...event) => heard.push(event));
    await Promise.all([
      until(() => own.connected),
      new Promise((resolve) => forged.on('disconnect', resolve)),
    ]);
    const { revision } = await one.move('add', 1);
    await until(() => heard.some(([, latest]) => latest === revision));
    expect(heard.at(-1)).toEqual(['changed', revision]);
    own.disconnect();
  });

  test('keeps its rules and its page through a release, and its version cannot be deleted', async () => {
    const game = await publish();
    const [one, two] = await game.start();
    await game.call('update_game', {
      html: gameWithRules(countingRules('result: () => null'), 'Second'),
    });
    const [pinned, fresh] = [
      await game.open(one.play.visitor, `?match=${one.code}`),
      await game.open(),
    ];
    expect(
      [await documentOf(pinned), await documentOf(fresh)].map((text) => text.includes('Second')),
    ).toEqual([false, true]);
    expect((await pinned.call('version')).versionId).toBe(one.versionId);
    expect((await seatIn(two.play)).versionId).toBe(fresh.config.versionId);

    const remove = () => game.call('delete_game_version', { versionId: one.versionId });
    await expect(remove()).rejects.toThrow('still in matches');
    expect((await one.move('add', 10)).status).toBe('over');
    await remove();
    await expect(one.open()).rejects.toThrow('no such match');
  });

  test('that waits for strangers is ended by a release, since nobody could join it', async () => {
    const game = await publish();
    const quick = async () => seatIn(await game.open(), { how: 'quickMatch' });
    const [stranded, invited] = [await quick(), await seatIn(await game.open())];
    await game.call('update_game', { html: gameWithRules(countingRules(), 'Second') });
    const fresh = await quick();
    await upkeep().endStranded();
    await expect(stranded.open()).rejects.toThrow('no such match');
    for (const seat of [invited, fresh]) expect((await seat.open()).status).toBe('waiting');
  });

  test('is lost by resigning, and by deleting the account', async () => {
    const game = await publish();
    const [one] = await game.start();
    expect((await one.resign()).result).toEqual({ winners: [2], scores: {}, reason: 'resigned' });
    const [stays, goes] = await startMatch([await game.open(), await game.open(await member())]);
    await goes.play.visitor.post('/app/account/delete', { current: PASSWORD });
    expect(await stays.open()).toMatchObject({
      result: { winners: [1] },
      players: [{}, { displayName: 'Former player', hasLeft: true }],
    });
  });

  test('gives way at the limit only if nobody else is in it', async () => {
    const game = await publish();
    const play = await game.open();
    const [idlest] = await startMatch([play]);
    for (let count = 0; count < 3; count++) await startMatch([play, await game.open()]);
    await expect(idlest.open()).rejects.toThrow('no such match');
    await expect(seatIn(play)).rejects.toThrow('can have 3 open matches');
    await atOnce(24, async () => seatIn(await game.open()));
    await expect(seatIn(await game.open())).rejects.toThrow('guests at one address');
    expect((await seatIn(await game.open(await member()))).status).toBe('waiting');
  });
});

describe('"Your turn"', () => {
  const linksOf = async ({ play }) =>
    [...(await play.visitor.get('/')).text.matchAll(/\?match=(\w+)/g)].map(([, code]) => code);

  test("cannot be broken by the options of another player's match", async () => {
    const play = await (await publish()).open();
    await expect(seatIn(play, { options: '"\ud800"' })).rejects.toThrow('must be JSON');
  });

  test('follows a guest into their account, and obeys the policy', async () => {
    const game = await publish();
    const [one, two] = await game.start();
    expect([await linksOf(one), await linksOf(two)]).toEqual([[one.code], []]);
    const account = await product.createAccount();
    await signIn(one.play, account);
    one.play = await game.open(await signedInVisitor(product.url, account));
    expect(await linksOf(one)).toEqual([one.code]);
    expect((await two.open()).players[0]).toMatchObject({
      displayName: account.displayName,
      isGuest: false,
    });

    await game.call('set_game_access', { mode: 'members' });
    expect(await linksOf(one)).toEqual([]);
    expect((await one.attempt('add', 1)).code).toMatch(/forbidden|not_found/);
    await game.call('set_game_access', { mode: 'everyone' });
    await one.move('add', 1);
    expect([await linksOf(one), await linksOf(two)]).toEqual([[], [one.code]]);
    await game.call('delete_game', { confirmSlug: game.slug });
    expect(await product.sql('SELECT FROM match_seats WHERE match_id = $1', [one.id])).toEqual([]);
  });
});

describe('the rules', () => {
  test.each([
    ['plain', (html) => html],
    ['saved on Windows', (html) => `\uFEFF${html.replaceAll('\n', '\r\n')}`],
    [
      'in capitals',
      (html) => html.replace('script type="miradock/rules"', "SCRIPT Type=' MiraDock/Rules'"),
    ],
  ])('are not served, and lines keep their numbers: %s', async (_name, save) => {
    const rules = `// Größe 🎲 <!-- <script> </script> --> hush\n${countingRules('', 'bad: () => null.a')} // hush`;
    const html = save(gameWithRules(rules, '<p>After').replace('\n', '<title>é🎲</title>\n'));
    const { playUrl, testUrl } = await creator.publish({ html });
    const [play, preview] = await Promise.all(
      [playUrl, testUrl].map((url) => openPlay(createVisitor(product.url), url)),
    );
    for (const served of [await documentOf(play), await documentOf(preview)]) {
      expect(served).not.toMatch(/hush|secrets/);
      expect(served.split('\n').findIndex((line) => line.includes('<p>After'))).toBe(
        html.split('\n').length - 1,
      );
    }
    expect((await (await seatIn(preview)).attempt('bad')).message).toContain(
      'at line 15. TypeError',
    );
  });

  test.each([
    [
      gameWithRules(countingRules()).replace('miradock/rules', 'text/miradock-rules'),
      'is unknown',
      3,
    ],
    [gameWithRules('', '<script type="miradock/rules"></script>'), 'one block', 6],
    [gameWithRules('').replace('<script', '<script src="rules.js"'), 'from a file', 3],
    [gameWithRules(countingRules('setup: () => null.a')), 'cannot begin', 16],
    [gameWithRules(`/*${'x'.repeat(600_000)}*/`), 'the limit is', 3],
  ])('are checked by the validator (%#)', async (html, says, line) => {
    expect((await creator.call('validate_game', { html })).errors).toEqual([
      { code: 'rules_invalid', message: expect.stringContaining(says), line },
    ]);
  });

  const block = `<script type="miradock/rules">${countingRules()}</script>`;
  test.each([`<!-- ${block} -->`, `<noscript>${block}</noscript>`])(
    'may have no copy in the page, where it would be served (%#)',
    async (copy) => {
      const named = `<!-- See <script type="miradock/rules"> below. -->${block}`;
      const errorsOf = async (html) => (await creator.call('validate_game', { html })).errors;
      expect(await errorsOf(`<!doctype html>${named}`)).toEqual([]);
      expect(await errorsOf(gameWithRules(countingRules(), copy))).toEqual([
        { code: 'rules_invalid', message: expect.stringContaining('could read'), line: 19 },
      ]);
    },
  );

  test('may have no backup or packed copy among the files', async () => {
    const owner = await product.createCreator(undefined, { allTools: true });
    const html = gameWithRules(countingRules());
    const copies = { 'index.html.gz': gzipSync(html), 'index.html~': html, 'index.bak': html };
    const refusal = await publishFiles(owner, { 'index.html': html, ...copies }).catch(String);
    for (const path of Object.keys(copies)) expect(refusal).toContain(`"file":"${path}"`);
    const { slug } = await publishFiles(owner, { 'index.html': html, 'index.css': '' });
    const play = await openPlay(createVisitor(product.url), `${product.url}/play/${slug}`);
    expect(await documentOf(play)).not.toContain('secrets');
  });

  test('of a staged version are tried with its own numbers of players', async () => {
    const game = await publish();
    const html = gameWithRules(countingRules(), 'For three');
    const { testUrl } = await game.call('update_game', { html, minPlayers: 3, stage: true });
    const seatsAt = async (url) =>
      (await seatIn(await openPlay(createVisitor(product.url), url))).seats;
    const botsIn = async (version) =>
      (await game.call('run_game_rules', { version, bot: '() => ["add", 5]', matches: 1 })).players;
    expect([await seatsAt(testUrl), await botsIn('staged')]).toEqual([3, 3]);
    expect([await seatsAt(game.playUrl), await botsIn('live')]).toEqual([2, 2]);
  });

  test("that break a limit fail their own move, while another Game's moves go on", async () => {
    const breakers = Object.values(LIMIT_BREAKERS);
    const moves = breakers.map(([code], index) => `bad${index}(state) { ${code} },`).join('\n');
    const hostile = await publish(countingRules('', moves), await product.createCreator());
    const [other] = await (await publish()).start(1);
    const [seat] = await hostile.start(1);
    await seat.play.call('start', { guestId: 'a-guest-on-a-phone', device: 'phone' });
    let isOver = false;
    const failing = (async () => {
      for (const index of breakers.keys())
        expect(await seat.attempt(`bad${index}`)).toMatchObject({
          sdk_code: 'rules_failed',
          message: expect.not.stringContaining('line'),
        });
    })().finally(() => (isOver = true));
    while (!isOver) await other.move('add', 0);
    await failing;
    expect(other.ownMoves).toBeGreaterThan(breakers.length);
    expect((await seat.move('add', 1)).view.sum).toBe(1);

    const { errors, findings, leftOut } = await hostile.call('get_game_insights');
    expect(errors.length + leftOut.errors).toBe(breakers.length);
    expect(findings[0]).toMatch(/^An error in the rules at line/);
    for (const { kind, line, source } of errors)
      expect([kind, source]).toEqual(['rules_error', expect.stringContaining(`bad${line - 14}(`)]);
  });

  test('run in a preview, where each tab is a player and real players are not met', async () => {
    const game = await publish();
    const preview = await openPlay(createVisitor(product.url), game.testUrl);
    const one = await seatIn(preview, { how: 'quickMatch', tab: 'a' });
    const real = await seatIn(await game.open(), { how: 'quickMatch' });
    await expect(seatIn(real.play, { how: 'join', code: one.code })).rejects.toThrow(
      'no such match',
    );
    await expect(seatIn(preview, { how: 'join', code: real.code })).rejects.toThrow(
      'no such match',
    );
    expect(await seatIn(preview, { how: 'join', tab: 'b' })).toMatchObject({
      id: one.id,
      me: 2,
      status: 'playing',
    });
  });
});

test('an unclaimed sandbox can use rules in a preview', async () => {
  const call = callerOf(product.url, (await registerSandbox(product.url)).credential);
  const { testUrl } = await call('publish_game', {
    title: 'Tried',
    html: gameWithRules(countingRules()),
  });
  const seat = await seatIn(await openPlay(createVisitor(product.url), testUrl));
  expect((await seat.move('add', 10)).result.winners).toEqual([1]);
});

describe('a verified board', () => {
  const scoresOf = async (play) =>
    (await play.call('boards/top', { boardId: 'fewest' })).entries.map(({ score }) => score);
  const isMarked = async (play) => (await play.call('boards/panel')).boards[0].isVerified === true;
  async function puzzle(rules = DAILY_RULES) {
    const game = await publish(rules);
    await game.call('set_game_leaderboards', {
      boards: [board('fewest', { sort: 'asc', period: 'daily' })],
    });
    return game;
  }
  beforeAll(() => product.clock.advance(DAY - (product.clock.now() % DAY) + HOUR));

  test('takes one scored try a day, with one secret for all', async () => {
    const game = await puzzle();
    const play = await game.open(await member());
    const tries = await atOnce(5, () => seatIn(play));
    expect(new Set(tries.map(({ id }) => id)).size).toBe(1);
    const [own] = tries;
    const practice = await seatIn(play, { practice: true });
    const tester = await seatIn(await openPlay(createVisitor(product.url), game.testUrl));
    expect((await seatIn(await game.open())).view).toBe(own.view);
    expect(new Set([own.view, practice.view, tester.view]).size).toBe(3);

    await Promise.all([
      practice.move('guess', true),
      tester.move('guess', true),
      own.move('guess', false),
    ]);
    await own.move('guess', true);
    expect((await seatIn(play)).status).toBe('over');
    expect([await scoresOf(play), await scoresOf(tester.play), await isMarked(play)]).toEqual([
      [2],
      [1],
      true,
    ]);
    for (const forger of [play, tester.play, await game.open()])
      await expect(forger.call('boards/submit', { boardId: 'fewest', score: 0 })).rejects.toThrow(
        'only from their result',
      );

    product.clock.advance(DAY);
    expect((await seatIn(play)).view).not.toBe(own.view);
  });

  test('gives no second try when the version of the first is replaced', async () => {
    const game = await puzzle();
    const own = await seatIn(await game.open(await member()));
    await own.move('guess', true);
    await game.call('update_game', { html: gameWithRules(DAILY_RULES, 'Second') });
    const remove = () => game.call('delete_game_version', { versionId: own.versionId });
    await expect(remove()).rejects.toThrow("today's daily");
    expect((await seatIn(own.play)).status).toBe('over');
    product.clock.advance(DAY);
    await remove();
  });

  test("takes a guest's score at sign-in, unless the account has had its try", async () => {
    const [game, account] = [await puzzle(), await product.createAccount()];
    const [slow, quick] = [await seatIn(await game.open()), await seatIn(await game.open())];
    await (await slow.move('guess', false)).move('guess', true);
    await quick.move('guess', true);
    const onlooker = await game.open();
    expect(await scoresOf(onlooker)).toEqual([]);
    await signIn(slow.play, account);
    await signIn(quick.play, account);
    expect(await scoresOf(onlooker)).toEqual([2]);
  });

  test('is not marked while it holds scores from browsers, and takes no held one', async () => {
    const game = await puzzle(countingRules());
    const [play, guest] = [await game.open(await member()), await game.open()];
    await play.call('boards/submit', { boardId: 'fewest', score: 9 });
    await guest.call('boards/submit', { boardId: 'fewest', score: 0 });
    await game.call('update_game', { html: gameWithRules(DAILY_RULES) });
    await play.call('boards/adopt', { guestTicket: guest.config.ticket });
    expect([await scoresOf(play), await isMarked(play)]).toEqual([[9], false]);
    const { warnings } = await game.call('run_game_rules', {
      bot: '() => ["guess", true]',
      matches: 2,
    });
    expect(warnings).toEqual([expect.stringContaining('scores from browsers')]);
    product.clock.advance(DAY);
    expect(await isMarked(play)).toBe(true);
  });
});

describe('run_game_rules', () => {
  const run = (rules, bot, args = {}) =>
    creator.call('run_game_rules', { html: gameWithRules(rules), bot, seed: 1, ...args });
  const GUESSER = '(view, { random }) => ["add", Math.floor(random() * 12)];';

  test('gives win rates, refusals and lengths, the same for one seed', async () => {
    expect(
      await run(countingRules(), '() => ["add", 4]', { players: 3, matches: 5 }),
    ).toMatchObject({
      ok: true,
      played: 5,
      winRate: [0, 0, 1],
      moves: { min: 3, max: 3 },
    });
    const report = await run(countingRules(), GUESSER);
    expect(report).toMatchObject({
      ok: true,
      finished: 100,
      refusals: [{ message: 'Add 0 to 10' }],
    });
    expect(await run(countingRules(), GUESSER)).toEqual(report);
  });

  test('finds a rare error, with a seed that repeats it', async () => {
    const rules = countingRules('view: (state) => (state.sum === 7 ? null.a : 0)');
    const { ok, errors, finished } = await run(rules, GUESSER);
    expect([ok, errors]).toMatchObject([false, [{ line: 16, count: 100 - finished }]]);
    expect(await run(rules, GUESSER, { seed: errors[0].seed, matches: 1 })).toMatchObject({
      errors: [{ line: 16, count: 1 }],
      log: ['1: add(7)'],
      state: { sum: 0 },
    });
  });

  test.each([
    [
      'turn: ({ sum }) => (sum ? [] : [1])',
      '() => ["add", 1]',
      { stuck: [{ message: expect.stringContaining('Nobody') }] },
    ],
    ['', '() => ["add", 99]', { stuck: [{ message: expect.stringContaining('refused 200') }] }],
    ['', '() => ["add", 0]', { stuck: [{ message: expect.stringContaining('2000 moves') }] }],
    ['', 'const none = null;\nexport default () => none.a', { botErrors: [{ line: 2 }] }],
  ])('says why a match does not end (%#)', async (more, bot, expected) => {
    expect(await run(countingRules(more), bot, { matches: 1 })).toMatchObject({
      ok: false,
      ...expected,
    });
  });

  test('tries leave, and plays on as if nobody had left', async () => {
    const args = { players: 3, matches: 5 };
    expect(await run(countingRules('leave() { null.a }'), '() => ["add", 1]', args)).toMatchObject({
      errors: [{ line: 16, count: 5 }],
    });
    expect(
      await run(countingRules('leave(state) { state.sum = 99 }'), '() => ["add", 1]', args),
    ).toMatchObject({ ok: true, moves: { min: 10, max: 10 } });
  });

  test('refuses a bot that is no program', async () => {
    await expect(run(countingRules(), 'return ["add", 1]')).rejects.toThrow(
      'The bot cannot run, at its line 1',
    );
  });

  test("replays a finished match exactly, for its Game's Creator alone", async () => {
    const game = await publish(
      countingRules('', 'roll(state) { state.rolled = [Math.random(), Date.now()] }'),
    );
    const [one, two] = await game.start();
    await (await one.move('roll')).move('add', 3);
    await expect(game.call('run_game_rules', { replay: one.id })).rejects.toThrow(
      'no such finished match',
    );
    await two.resign();
    expect(await game.call('run_game_rules', { replay: 'latest' })).toMatchObject({
      ok: true,
      matchId: one.id,
      log: ['1: roll()', '1: add(3)', '2 left: resigned'],
    });
    const other = await publish(undefined, await product.createCreator());
    await expect(other.call('run_game_rules', { replay: one.id })).rejects.toThrow(
      'no such finished match',
    );
  });
});

describe('time', () => {
  test("takes a Game's oldest finished matches past its limit, but not today's tries", async () => {
    const kept = [];
    for (const game of [await publish(), await publish(DAILY_RULES)]) {
      const seats = [];
      for (let count = 0; count < 3; count++) seats.push(await (await game.start(1))[0].resign());
      await upkeep().deleteExpired();
      kept.push(await Promise.all(seats.map((seat) => seat.open().then(Boolean, () => false))));
    }
    expect(kept).toEqual([
      [false, true, true],
      [true, true, true],
    ]);
  });

  test.each([
    ['opens the match', (seat) => seat.open()],
    ['lists their matches', ({ play }) => play.call('matches/mine', {})],
  ])('shows a fault that no play met, once a player %s', async (_, comeBack) => {
    const game = await publish(countingRules('turnSeconds: 60, leave(state) { state.no.such }'));
    const [, ...others] = await game.start(3);
    product.clock.advance(HOUR);
    await upkeep().endOverdue();
    for (const seat of others) {
      seat.play = await game.open(seat.play.visitor);
      // A Game may ask before its page has reported the play.
      await comeBack(seat);
      await seat.play.call('start', { guestId: 'a-guest-on-a-phone', device: 'phone' });
      expect(JSON.stringify(await comeBack(seat))).not.toContain('such');
    }
    expect((await game.call('get_game_insights')).errors).toMatchObject([
      { kind: 'rules_error', source: expect.stringContaining('state.no.such'), plays: 1 },
    ]);
  });

  test('ends a turn, though not in a suspended Game, and then deletes matches', async () => {
    const rules = countingRules('turnSeconds: 3600');
    const [game, suspended] = [await publish(rules), await publish(rules)];
    const [[late], [unseen], [frozen]] = [
      await game.start(),
      await game.start(),
      await suspended.start(),
    ];
    const admin = await signedInVisitor(
      product.url,
      await product.createAccount('admin-1', { admin: true }),
    );
    await admin.post('/admin/games/suspend', { name: suspended.slug, reason: 'x' });
    product.clock.advance(2 * HOUR);
    expect((await late.attempt('add', 1)).message).toContain('over');
    expect((await late.open()).result).toMatchObject({ winners: [2], reason: 'timeout' });

    await upkeep().endOverdue();
    const statusOf = async ({ id }) =>
      (await product.sql('SELECT status FROM matches WHERE id = $1', [id]))[0].status;
    expect([await statusOf(unseen), await statusOf(frozen)]).toEqual(['over', 'playing']);
    product.clock.advance(13 * DAY);
    await upkeep().deleteExpired();
    expect(await statusOf(frozen)).toBe('playing');
    product.clock.advance(2 * DAY);
    await upkeep().deleteExpired();
    expect(await product.sql('SELECT FROM matches UNION ALL SELECT FROM match_actions')).toEqual(
      [],
    );
  });
});
