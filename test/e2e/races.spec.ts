import { randomUUID } from 'node:crypto';
import { SharesReadModel } from '../../src/modules/achievements/shares.read-model.js';
import { DAY, SECOND } from '../../src/platform/clock.js';
import { outcomeOf } from '../support/counting.js';
import { onRealPostgres } from '../support/databases.js';
import { FakeStripe } from '../support/fake-stripe.js';
import { gameHtml } from '../support/games.js';
import { dropLock, locksInSource, overlap } from '../support/locks.js';
import { countingRules, DAILY_RULES, gameWithRules } from '../support/matches.js';
import { registeredClient } from '../support/oauth.js';
import { board, openPlay } from '../support/players.js';
import { toolCall } from '../support/rpc.js';
import { registerSandbox } from '../support/sandboxes.js';
import { GEM, HAT } from '../support/shops.js';
import { addEditor, createMaker } from '../support/site.js';
import { useStore } from '../support/store.js';
import { createVisitor } from '../support/visitor.js';
import { until } from '../support/waiting.js';

// Each race runs twice. It must pass as the product is, and fail an expectation once its lock is dropped.

const SETTINGS = {
  LIMIT_STORAGE_BYTES: '50000',
  LIMIT_ACCOUNT_SAVE_BYTES: '50000',
  LIMIT_ROOMS_PER_PLAYER: '1',
  LIMIT_PLAYTESTS_AT_ONCE: '1',
  LIMIT_SIGN_INS_PER_ADDRESS_PER_MINUTE: '1',
  LIMIT_SIGN_INS_PER_USERNAME_PER_MINUTE: '1',
  TRUST_PROXY: 'true',
  // Without its lock, a request may break a constraint, which is logged.
  LOG_LEVEL: 'silent',
};

let store, product;

const tool = async (name, args) =>
  outcomeOf(await product.rpc(store.creator.token, toolCall(name, args)));
const setBoards = (...boards) => tool('set_game_leaderboards', { gameId: store.gameId, boards });
const stats = () => store.creator.call('get_game_stats', { gameId: store.gameId });
const guestPlay = () => openPlay(createVisitor(product.url), store.playUrl);
const rooms = () => product.sql('SELECT code FROM rooms WHERE game_id = $1', [store.gameId]);

/** Signed-in players of a Game for two. */
async function roomPlayers(count) {
  await store.creator.call('update_game', { gameId: store.gameId, maxPlayers: 2 });
  const plays = [];
  while (plays.length < count) plays.push(await openPlay(await store.newVisitor(), store.playUrl));
  return plays;
}

/** Signed-in players of a Game with these rules, as functions that each ask for a match. */
async function matchSeekers(count, rules) {
  await store.creator.call('update_game', { gameId: store.gameId, html: gameWithRules(rules) });
  const seek = (play) => async (wish) => (await play.attempt('matches/enter', wish)).body;
  return (await roomPlayers(count)).map(seek);
}

/** `race` is `overlap`, for the row's lock. */
const RACES = [
  {
    lock: 'Account',
    rule: 'two Games that each fit the storage quota cannot pass it together',
    async run(race) {
      const publish = (title) => tool('publish_game', { title, html: gameHtml().padEnd(30_000) });
      expect(
        await race(
          () => publish('One'),
          () => publish('Two'),
        ),
      ).toEqual(['ok', 'storage_limit_exceeded']);
    },
  },
  {
    lock: 'Game',
    rule: 'a list of boards replaces the one before, and is not mixed with it',
    async run(race) {
      await race(
        () => setBoards(board('one')),
        () => setBoards(board('two')),
      );
      expect((await stats()).leaderboards).toEqual([{ boardId: 'two', entries: 0 }]);
    },
  },
  {
    lock: 'Game',
    rule: 'an editor who is being removed cannot change the Game',
    async run(race) {
      const [editor, { gameId }] = [await createMaker(product), store];
      await addEditor(store.creator, gameId, editor);
      const write = toolCall('set_game_leaderboards', { gameId, boards: [] });
      expect(
        await race(
          () => tool('set_game_editor', { gameId, username: editor.username, editor: false }),
          async () => outcomeOf(await product.rpc(editor.token, write)),
        ),
      ).toEqual(['ok', 'permission_denied']);
    },
  },
  {
    lock: 'Leaderboard',
    rule: 'a score that is sent while the entry before it is removed stays',
    async run(race) {
      await setBoards(board('best'));
      const submit = (score) => store.buyer.call('boards/submit', { boardId: 'best', score });
      const top = async () => (await store.buyer.call('boards/top', { boardId: 'best' })).entries;
      await submit(5);
      const [{ playerId }] = await top();
      await race(
        () => tool('remove_leaderboard_entry', { gameId: store.gameId, boardId: 'best', playerId }),
        () => submit(7),
        { pauseAt: 'lock' },
      );
      expect((await top()).map(({ score }) => score)).toEqual([7]);
    },
  },
  {
    lock: 'Achievement',
    rule: 'an unlock that is accepted while its achievement is left out is not lost',
    async run(race) {
      const define = (...achievements) =>
        tool('set_game_achievements', { gameId: store.gameId, achievements });
      await define({ key: 'won', name: 'Won' });
      // The pause comes before the count, so the count is taken early, while nobody has it.
      const shares = product.app.get(SharesReadModel);
      const counted = await shares.read(store.gameId);
      jest.spyOn(shares, 'read').mockResolvedValueOnce(counted);
      const [, { status }] = await race(
        define,
        () => store.buyer.attempt('achievements/unlock', { key: 'won' }),
        { pauseAt: 'lock' },
      );
      const { achievements } = await store.buyer.call('achievements/list');
      expect(achievements).toHaveLength(status === 200 ? 1 : 0);
    },
  },
  {
    lock: 'Save',
    rule: 'two writes of different keys both land',
    async run(race) {
      const write = (key) => store.buyer.call('saves/write', { changes: [[key, 'x', 1]] });
      await write('a');
      await race(
        () => write('b'),
        () => write('c'),
      );
      const { entries } = await store.buyer.call('saves/load');
      expect(entries.map(([key]) => key).sort()).toEqual(['a', 'b', 'c']);
    },
  },
  {
    lock: 'saves of',
    rule: 'two saves that each fit the account cannot pass its limit together',
    async run(race) {
      const [visitor, other] = [await store.newVisitor(), await store.creator.publish()];
      const plays = [
        await openPlay(visitor, store.playUrl),
        await openPlay(visitor, other.playUrl),
      ];
      const changes = [['world', 'x'.repeat(30_000), 1]];
      const write = (play) => async () => (await play.attempt('saves/write', { changes })).status;
      expect(await race(...plays.map(write))).toEqual([200, 422]);
    },
  },
  {
    lock: 'Room',
    rule: 'the last seat goes to one player, and the other hears that the room is full',
    async run(race) {
      const [host, one, two] = await roomPlayers(3);
      await host.call('rooms/enter', { how: 'create' });
      const [{ code }] = await rooms();
      const join = (play) => play.attempt('rooms/enter', { how: 'join', code });
      expect(
        await race(
          () => join(one),
          () => join(two),
        ),
      ).toEqual([
        { status: 200, body: { seatKey: expect.any(String) } },
        { status: 200, body: { seatKey: null } },
      ]);
    },
  },
  ...[
    { lock: 'sign-ins from', guess: (n) => [`nobody-${n}`, '192.0.2.1'] },
    { lock: 'sign-ins as', guess: (n) => ['nobody', `198.51.100.${n}`] },
  ].map(({ lock, guess }) => ({
    lock,
    rule: 'two wrong passwords cannot both take the last guess',
    async run(race) {
      await product.sql('DELETE FROM wrong_passwords');
      const send = async (n) => {
        const [username, address] = guess(n);
        const form = { username, password: 'wrong' };
        return (
          await createVisitor(product.url).post('/login', form, { 'x-forwarded-for': address })
        ).status;
      };
      expect(
        await race(
          () => send(1),
          () => send(2),
        ),
      ).toEqual([422, 429]);
    },
  })),
  {
    lock: 'Sku',
    rule: 'a SKU cannot change its kind while it is being bought',
    async run(race) {
      const [, change] = await race(
        () => store.buyer.order(HAT),
        () =>
          tool('set_game_skus', { gameId: store.gameId, skus: [{ ...HAT, kind: 'consumable' }] }),
      );
      expect(change).toBe('validation_error');
    },
  },
  {
    lock: 'Sandbox',
    rule: 'two requests for a claim code get the same one',
    async run(race) {
      const sandbox = await registerSandbox(product.url);
      const [first, second] = await race(sandbox.code, () => {
        // A new code depends on the time.
        product.clock.advance(SECOND);
        return sandbox.code();
      });
      expect(second).toBe(first);
    },
  },
  {
    lock: 'consent',
    rule: 'a consent form that is posted twice makes one connection',
    async run(race) {
      const { location } = await (await registeredClient(product.url)).begin(store.owner);
      const agree = () => store.owner.post(location, { answer: 'write' });
      await race(agree, agree);
      const { text } = await store.owner.get('/app/mcp');
      expect(text.match(/\/app\/mcp\/[\w-]+\/disconnect/g)).toHaveLength(1);
    },
  },
  {
    lock: 'holding',
    rule: 'one gem cannot be spent twice',
    async run(race) {
      await store.buyer.buy(GEM);
      const spends = await race(
        () => store.buyer.spend('one'),
        () => store.buyer.spend('two'),
      );
      expect(spends.map(({ outcome }) => outcome)).toEqual(['spent', 'none-left']);
    },
  },
  {
    lock: 'insights',
    rule: 'two plays that are added to one day at once both count',
    async run(race) {
      const plays = async () =>
        (await store.creator.call('get_game_insights', { gameId: store.gameId })).totals.plays;
      const playAndCount = async () => {
        await (await guestPlay()).call('start', { guestId: randomUUID(), device: 'phone' });
        return plays();
      };
      await race(playAndCount, playAndCount);
      expect(await plays()).toBe(2);
    },
  },
  {
    lock: 'playtest queue',
    rule: 'an account cannot take two places when it may have one',
    async run(race) {
      // The test stands in for a worker.
      await product.sql('INSERT INTO playtest_workers (id, expires_at) VALUES ($1, $2)', [
        randomUUID(),
        product.clock.fromNow(DAY),
      ]);
      const calls = [];
      let refusals = 0;
      const decided = async () => refusals + (await product.sql('SELECT FROM playtests')).length;
      // A call with a place answers only after its playtest, so this waits for the place alone.
      const ask = () => {
        calls.push(tool('playtest_game', { gameId: store.gameId }).finally(() => refusals++));
        return until(decided);
      };
      await race(ask, ask);
      await until(async () => (await decided()) === 2);
      await product.sql('UPDATE playtests SET outcome = $1', ['{"failure":"No browser."}']);
      expect(await Promise.all(calls)).toEqual(['internal', 'rate_limited']);
    },
  },
  {
    lock: 'quick match',
    rule: 'two players who look for a match find each other',
    async run(race) {
      const [one, two] = await roomPlayers(2);
      const match = (play) => play.call('rooms/enter', { how: 'quickMatch' });
      await race(
        () => match(one),
        () => match(two),
      );
      expect(await rooms()).toHaveLength(1);
    },
  },
  {
    lock: 'Match',
    rule: "a match's last seat goes to one player",
    async run(race) {
      const [host, one, two] = await matchSeekers(3, countingRules());
      const wish = { how: 'join', code: (await host({ how: 'create' })).match.code };
      expect(
        await race(
          () => one(wish),
          () => two(wish),
        ),
      ).toMatchObject([{ match: { me: 2 } }, { sdk_code: 'room_full' }]);
    },
  },
  {
    lock: 'match pool',
    rule: 'two players who look for a turn-based match find each other',
    async run(race) {
      const seekers = await matchSeekers(2, countingRules());
      const answers = await race(...seekers.map((seek) => () => seek({ how: 'quickMatch' })));
      expect(answers).toMatchObject([{ match: { me: 1 } }, { match: { me: 2 } }]);
    },
  },
  {
    lock: 'matches of',
    rule: "two tabs get the same try of the day's puzzle",
    async run(race) {
      const [seek] = await matchSeekers(1, DAILY_RULES);
      const create = () => seek({ how: 'create' });
      const [first, second] = await race(create, create);
      expect(second).toMatchObject({ match: { id: first.match.id } });
    },
  },
  {
    lock: 'seats of',
    rule: 'a player cannot take two seats when they may have one',
    async run(race) {
      const [play] = await roomPlayers(1);
      const create = async () => (await play.attempt('rooms/enter', { how: 'create' })).status;
      expect(await race(create, create)).toEqual([200, 429]);
    },
  },
];

test('every lock in the source has a race here', () => {
  expect([...new Set(RACES.map(({ lock }) => lock))].sort()).toEqual(locksInSource());
});

// The embedded database runs one transaction at a time, so nothing can overlap there.
if (onRealPostgres) {
  store = useStore(await FakeStripe.start(), SETTINGS);
  product = store.product;
  // No seat or code may lapse on a slow machine.
  beforeAll(() => product.clock.freeze());
  afterEach(async () => {
    jest.restoreAllMocks();
    // Sweeping a lapsed seat would take a room's lock before the request under test does.
    await product.sql('DELETE FROM rooms');
  });
}

(onRealPostgres ? describe : describe.skip)('on PostgreSQL', () => {
  test('a checkout and the deletion of its Game deadlock, and each gets a clear answer', async () => {
    const order = () =>
      store.buyer.attempt('store/buy', { sku: HAT.sku, priceCents: HAT.priceCents });
    const remove = () =>
      tool('delete_game', { gameId: store.gameId, confirmSlug: store.playUrl.split('/').at(-1) });
    const [{ status }, deletion] = await overlap(product, 'Sku', order, remove, {
      pauseAt: 'lock',
    });
    expect([
      [200, 'validation_error'],
      [404, 'ok'],
    ]).toContainEqual([status, deletion]);
  });

  test('a score that is sent while the sort changes is judged by the new sort', async () => {
    await setBoards(board('best'));
    const submit = (score) => store.buyer.call('boards/submit', { boardId: 'best', score });
    await submit(5);
    const reverse = () => setBoards(board('best', { sort: 'asc' }));
    const [, result] = await overlap(product, 'Leaderboard', reverse, () => submit(7));
    expect(result).toMatchObject({ best: 5, isNewBest: false });
  });

  test('a guest scores, and takes over a score, while the board is locked', async () => {
    await setBoards(board('best'));
    const [first, second] = [await guestPlay(), await guestPlay()];
    await product.dataSource.transaction(async (manager) => {
      await manager.query('SELECT FROM leaderboards FOR NO KEY UPDATE');
      const result = await first.call('boards/submit', { boardId: 'best', score: 7 });
      const { adopted } = await second.call('boards/adopt', { guestTicket: first.config.ticket });
      expect([result.isNewBest, adopted]).toEqual([true, 1]);
    });
  });

  /** Holds the Game's rows of `table` until `waiters` of the requests wait in PostgreSQL. */
  async function whileHolding(table, waiters, send) {
    const blocked = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
    const { answers } = await product.dataSource.transaction(async (manager) => {
      await manager.query(`SELECT FROM ${table} WHERE game_id = $1 FOR UPDATE`, [store.gameId]);
      const sent = send(manager);
      await until(async () => (await product.sql(blocked)).length >= waiters);
      return { answers: sent };
    });
    return answers;
  }

  test('time that another process stores meanwhile is not counted twice', async () => {
    const play = await guestPlay();
    await play.start();
    product.clock.advance(30 * SECOND);
    await whileHolding('plays', 1, async (manager) => {
      for (const table of ['plays', 'game_days'])
        await manager.query(`UPDATE ${table} SET seconds = 20 WHERE game_id = $1`, [store.gameId]);
      await play.call('time', { seconds: 30 });
    });
    expect((await stats()).metrics.totalSeconds7d).toBe(30);
  });

  test('a player who comes back in two tabs counts once', async () => {
    const guestId = randomUUID();
    await (await guestPlay()).start(guestId);
    product.clock.advance(8 * DAY);
    const tabs = [await guestPlay(), await guestPlay()];
    await whileHolding('game_players', 2, () => Promise.all(tabs.map((tab) => tab.start(guestId))));
    expect((await stats()).metrics).toMatchObject({ plays7d: 2, uniquePlayers7d: 1 });
  });

  for (const { lock, rule, run } of RACES) {
    const race = (first, second, options) => overlap(product, lock, first, second, options);

    test(`${lock}: ${rule}`, () => run(race));

    test(`${lock}: that race is lost without the lock`, async () => {
      dropLock(lock);
      // Only a failed expectation has this property. Any other error proves nothing.
      await expect(run(race)).rejects.toHaveProperty('matcherResult');
    });
  }
});
