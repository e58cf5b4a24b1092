import fc from 'fast-check';
import { AchievementsService } from '../../src/modules/achievements/achievements.service.js';
import { UnlocksService } from '../../src/modules/achievements/unlocks.service.js';
import { Database } from '../../src/platform/database/database.js';
import { BatchedDeletion, MANY_ROWS } from '../../src/platform/deletion/batched-deletion.js';
import { atOnce, tally } from '../support/counting.js';
import { onRealPostgres } from '../support/databases.js';
import { countingRules, gameWithRules, seatIn, startMatch } from '../support/matches.js';
import { board, openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { createAdmin, createMaker } from '../support/site.js';
import { statementsDuring } from '../support/statements.js';
import { createVisitor, PASSWORD } from '../support/visitor.js';

const FIRST = { key: 'first', name: 'First steps', description: 'Begin.' };
const MOON = { key: 'moon', name: 'Moonstruck', description: 'Catch it.', secret: true };
const CHAMPION = { key: 'champion', name: 'Undefeated', secret: true, rulesOnly: true };

const product = useProduct();
let creator, ann, bob, gameId, playUrl;

const call = (name, args) => creator.call(name, { gameId, ...args });
const define = (achievements, erase) => call('set_game_achievements', { achievements, erase });
const guest = () => ({ web: createVisitor(product.url) });
const figures = async () => (await call('get_game_insights')).achievements;
const profileOf = async (person, viewer, end = '') =>
  (await viewer.web.get(`/u/${person.username}${end}`)).text;

async function playAs({ web }, url = playUrl) {
  const play = await openPlay(web, url);
  await play.call('start', { guestId: 'a-guest-of-sixteen', device: 'phone' });
  const list = async (held) => (await play.call('achievements/list', { held })).achievements;
  return {
    ...play,
    list,
    unlock: (key) => play.call('achievements/unlock', { key }),
    keys: async () => (await list()).flatMap(({ key, unlocked }) => (unlocked ? key : [])),
  };
}

beforeAll(async () => {
  creator = await product.createCreator(undefined, { allTools: true });
  [ann, bob] = [await createMaker(product), await createMaker(product)];
});

beforeEach(async () => {
  ({ gameId, playUrl } = await creator.publish({ maxPlayers: 2 }));
  await define([FIRST, MOON, CHAMPION]);
});

describe('unlocking', () => {
  test('counts once, from two devices at once, and takes one statement', async () => {
    const devices = [await playAs(ann), await playAs(ann)];
    await playAs(bob);
    const answers = await atOnce(6, (index) => devices[index % 2].unlock('first'));
    expect(tally(answers.map(({ isNew }) => isNew))).toEqual({ true: 1, false: 5 });
    expect((await devices[0].list())[0]).toEqual({
      ...FIRST,
      secret: false,
      unlocked: true,
      share: 0.5,
    });
    expect((await playAs(ann)).config.achievements).toEqual({ total: 3, unlocked: ['first'] });
    expect(await statementsDuring(() => devices[0].unlock('moon'), /achievements/)).toHaveLength(1);
  });

  test('an unknown key, and one for rules only, are refused with the fix', async () => {
    const play = await playAs(ann);
    const refusal = async (key) => (await play.attempt('achievements/unlock', { key })).body;
    expect(await refusal('no\0ne')).toMatchObject({
      code: 'not_found',
      message: expect.stringContaining('set_game_achievements'),
    });
    expect((await refusal('champion')).message).toContain('rulesOnly');
    expect((await refusal(7)).code).toBe('validation_error');
    expect(await play.keys()).toEqual([]);
  });

  test("a guest's, a preview's and a test link's are not stored", async () => {
    await (await playAs(ann)).unlock('moon');
    const { testUrl } = await call('get_game');
    for (const play of [await playAs(guest()), await playAs(ann, testUrl)]) {
      expect(await play.unlock('first')).toMatchObject({ name: FIRST.name, isNew: true });
      expect(await play.keys()).toEqual([]);
    }
    expect((await figures()).map(({ players }) => players)).toEqual([
      [0, 1],
      [1, 1],
      [0, 1],
    ]);
  });

  test("a secret one's text reaches nobody who lacks it", async () => {
    const hidden = /moon|Catch it|champion|Undefeated/i;
    const owner = await playAs(ann);
    await owner.unlock('moon');
    expect((await owner.list())[1]).toMatchObject(MOON);
    for (const other of [bob, guest()]) {
      const slug = new URL(playUrl).pathname;
      const pages = [(await other.web.get(slug)).text, await profileOf(ann, other)];
      expect(JSON.stringify([await (await playAs(other)).list(), pages])).not.toMatch(hidden);
    }
    expect(JSON.stringify(await (await playAs(bob)).list(['moon']))).not.toMatch(hidden);
    const [, moon, champion] = await (await playAs(guest())).list(['moon', 'champion']);
    expect([moon.name, champion.name]).toEqual([MOON.name, 'Secret achievement']);
  });

  (onRealPostgres ? test : test.skip)(
    'waits for no update of a row that players share',
    async () => {
      const play = await playAs(ann);
      await product.dataSource.transaction(async (manager) => {
        await manager.query('UPDATE achievements SET holders = holders WHERE game_id = $1', [
          gameId,
        ]);
        expect((await play.unlock('first')).isNew).toBe(true);
      });
    },
  );
});

describe('definitions', () => {
  test('get_game gives them ready to send back, and nothing for a Game with none', async () => {
    expect((await call('get_game')).achievements).toEqual([FIRST, MOON, CHAMPION]);
    expect(await define([])).toEqual({ gameId, keys: [], warnings: [] });
    expect(await call('get_game')).not.toHaveProperty('achievements');
    expect(await call('get_game_insights')).not.toHaveProperty('achievements');
  });

  test('one that is left out stays with those who have it, and the agent is told', async () => {
    const [had, other] = [await playAs(ann), await playAs(bob)];
    await had.unlock('first');
    expect((await define([MOON], ['typo'])).warnings).toEqual([
      expect.stringContaining('"first" is retired, and kept for 1 player'),
      'There was no "typo" to erase.',
    ]);
    expect([await had.keys(), (await other.list()).length]).toEqual([['first'], 1]);
    expect((await other.attempt('achievements/unlock', { key: 'first' })).status).toBe(404);
    expect((await figures())[1]).toMatchObject({ key: 'first', retired: true });
  });

  test('through any changes and counts, only erase takes an unlock away', async () => {
    const key = fc.constantFrom('a', 'b', 'c');
    const keys = fc.uniqueArray(key);
    const step = fc.oneof(
      fc.record({ listed: keys, erase: fc.uniqueArray(key, { maxLength: 1 }) }),
      { arbitrary: fc.record({ who: fc.nat(1), key }), weight: 3 },
      fc.constant({}),
    );
    const plays = [await playAs(ann), await playAs(bob)];
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 12, maxLength: 12 }),
      async (steps) => {
        let active = ['a', 'b', 'c'];
        const named = () => active.map((one) => ({ key: one, name: one }));
        await define(named(), active);
        const has = [new Set(), new Set()];
        for (const { listed, erase, who, key: wanted } of steps) {
          if (listed) {
            active = listed;
            await define(named(), erase);
            for (const own of has) own.delete(erase[0]);
          } else if (wanted) {
            await plays[who].attempt('achievements/unlock', { key: wanted });
            if (active.includes(wanted)) has[who].add(wanted);
          } else await atOnce(2, () => product.app.get(UnlocksService).countUnlocks());
        }
        for (const [who, play] of plays.entries())
          expect(new Set(await play.keys())).toEqual(has[who]);
        for (const { key: one, players } of (await figures()) ?? [])
          expect(players).toEqual([has.filter((own) => own.has(one)).length, 2]);
      },
    );
    await fc.assert(property, { seed: 19, numRuns: 8 });
  });

  test('erasing one that many have leaves the rows to a worker, and the key is free at once', async () => {
    await product.sql(
      `WITH crowd AS (
         INSERT INTO accounts (id, username, display_name, is_admin, created_at)
         SELECT gen_random_uuid(), 'crowd' || n, 'Crowd', false, now() FROM generate_series(1, $2) AS n RETURNING id)
       INSERT INTO unlocks SELECT a.id, crowd.id, now() FROM achievements a, crowd WHERE game_id = $1 AND key = 'first'`,
      [gameId, MANY_ROWS + 1],
    );
    const erased =
      'SELECT FROM unlocks JOIN achievements ON id = achievement_id WHERE game_id IS NULL';
    expect((await define([FIRST], ['first'])).warnings).toEqual([
      `"first" was taken from ${MANY_ROWS + 1} players.`,
    ]);
    expect(await figures()).toMatchObject([{ key: 'first', players: [0, 0] }]);
    expect(await product.sql(erased)).toHaveLength(MANY_ROWS + 1);
    await product.app.get(BatchedDeletion).finishPending();
    expect(await product.sql(erased)).toEqual([]);
  });

  test('retired ones are bounded, and the refusal names them', async () => {
    const hundred = (prefix) =>
      Array.from({ length: 100 }, (_, n) => ({ key: prefix + n, name: 'N' }));
    for (const prefix of ['a', 'b']) {
      const { keys } = await define(hundred(prefix));
      await product.app.get(UnlocksService).grant(gameId, keys, ann.id);
    }
    const refusal = await creator.refused('set_game_achievements', {
      gameId,
      achievements: [FIRST],
    });
    expect(refusal.message).toMatch(/keep 200 .* erase: .*a0/);
    expect((await define([FIRST], ['a0'])).keys).toEqual(['first']);
  });

  test("a copy has no unlocks and no retired ones, and joins the caller's transaction", async () => {
    const play = await playAs(ann);
    for (const key of ['first', 'moon']) await play.unlock(key);
    await define([CHAMPION, MOON]);
    const other = { gameId: (await creator.publish()).gameId };
    const copy = () => product.app.get(AchievementsService).copyDefinitions(gameId, other.gameId);
    const undone = product.app
      .get(Database)
      .transaction(() => copy().then(() => Promise.reject(new Error('Undo'))));
    await expect(undone).rejects.toThrow('Undo');
    expect(await call('get_game', other)).not.toHaveProperty('achievements');
    await copy();
    expect((await call('get_game', other)).achievements).toEqual([CHAMPION, MOON]);
    expect((await call('get_game_insights', other)).achievements[1].players).toEqual([0, 0]);
  });
});

describe('rules', () => {
  const granting = (achievements) =>
    call('update_game', {
      html: gameWithRules(
        countingRules(`boards: ['best'], result: ({ sum, last, players }) =>
          sum >= 10 && { winners: [last], scores: { best: { [last]: sum } }, achievements: ${achievements} }`),
      ),
    });

  beforeEach(async () => {
    await call('set_game_leaderboards', { boards: [board('best')] });
    await granting('{ champion: [last], first: [1, players] }');
  });

  test('grant them, and tell each player only of their own', async () => {
    const plays = [await playAs(ann), await playAs(bob)];
    const [winner, loser] = await startMatch(plays);
    expect((await winner.move('add', 10)).result.achievements).toEqual(['champion', 'first']);
    expect((await loser.open()).result.achievements).toEqual(['first']);
    expect(JSON.stringify(await plays[1].call('matches/mine'))).not.toContain('champion');
    expect([await plays[0].keys(), await plays[1].keys()]).toEqual([
      ['first', 'champion'],
      ['first'],
    ]);
  });

  test('grant nothing in practice or in a preview', async () => {
    const { testUrl } = await call('get_game');
    for (const [url, practice] of [
      [playUrl, true],
      [testUrl, false],
    ]) {
      const seat = await seatIn(await playAs(ann, url), { players: 1, practice });
      expect((await (await seat.open()).move('add', 10)).status).toBe('over');
    }
    expect(await (await playAs(ann)).keys()).toEqual([]);
  });

  test("a guest's go to the account that signs in, and the guest learns the score's rank", async () => {
    const [visitor, person] = [guest(), await product.createAccount()];
    const [leader, play] = [await playAs(ann), await playAs(visitor)];
    for (const one of [leader, play])
      await (await (await seatIn(one, { players: 1 })).open()).move('add', 10);
    const rankOf = async (one, score) =>
      (await one.call('boards/rank', { boardId: 'best', score })).rank;
    expect([await rankOf(play, 11), await rankOf(play, 10), await rankOf(leader, 0)]).toEqual([
      1, 2, 1,
    ]);
    await call('set_game_leaderboards', { boards: [board('best', { sort: 'asc' })] });
    expect([
      await rankOf(play, 9),
      await rankOf(play, 10),
      await rankOf(await playAs(bob), 0),
    ]).toEqual([1, 2, null]);

    await visitor.web.post('/login', { username: person.username, password: PASSWORD });
    expect(await (await playAs(visitor)).keys()).toEqual(['first', 'champion']);
  });

  test('bots say how often each is granted, and a key that is not defined is reported', async () => {
    await granting('{ first: [last], moon: last === 2 && [2], typo: [1] }');
    const bot = `() => ['add', 10]`;
    expect(await call('run_game_rules', { bot, matches: 4 })).toMatchObject({
      achievements: { first: 1, moon: 0, typo: 1 },
      warnings: ['"typo" will be lost. Define it with set_game_achievements.'],
    });
    await (await (await seatIn(await playAs(ann), { players: 1 })).open()).move('add', 10);
    expect((await call('get_game_insights')).errors).toMatchObject([
      { kind: 'rules_error', message: expect.stringContaining('An achievement was lost') },
    ]);
    await granting(`['first']`);
    expect((await call('run_game_rules', { bot, matches: 1 })).errors[0].message).toContain(
      '{ flawless: [1] }',
    );
  });
});

describe('a profile', () => {
  let cat;
  beforeEach(async () => {
    cat = await createMaker(product);
    const play = await playAs(cat);
    for (const key of ['first', 'moon']) await play.unlock(key);
  });

  test('names a secret one to those who have it too, and its owner can hide them all', async () => {
    expect(await profileOf(cat, bob)).toMatch(/Secret achievement.*First steps/);
    await (await playAs(bob)).unlock('moon');
    expect(await profileOf(cat, bob, '/achievements')).toContain(MOON.name);

    const set = (visibility) => cat.web.post('/app/account/achievements', { visibility });
    await atOnce(2, () => set('hidden'));
    for (const end of ['', '/achievements']) {
      expect(await profileOf(cat, bob, end)).not.toContain(FIRST.name);
      expect(await profileOf(cat, cat, end)).toContain(FIRST.name);
    }
    await set('shown');
    expect(await profileOf(cat, guest())).toContain(FIRST.name);
  });

  test('goes with a suspension, and its unlocks with the account', async () => {
    await cat.web.post('/app/account/achievements', { visibility: 'hidden' });
    await (await playAs(bob)).unlock('first');
    const admin = await createAdmin(product);
    await admin.web.post('/admin/accounts/suspend', { name: bob.username, reason: 'x' });
    expect((await guest().web.get(`/u/${bob.username}/achievements`)).status).toBe(404);

    await cat.web.post('/app/account/delete', { current: PASSWORD });
    for (const table of ['unlocks', 'hidden_showcases'])
      expect(await product.sql(`SELECT FROM ${table} WHERE account_id = $1`, [cat.id])).toEqual([]);
  });
});
