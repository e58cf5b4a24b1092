import { HeldScoresService } from '../../src/modules/leaderboards/scores/held-scores.service.js';
import { periodKeysAt } from '../../src/modules/leaderboards/scores/periods.js';
import { DAY, utcDay } from '../../src/platform/clock.js';
import { atOnce, tally } from '../support/counting.js';
import { board, openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { statementsDuring } from '../support/statements.js';
import { createVisitor, signedInVisitor } from '../support/visitor.js';

const product = useProduct();
let creator, gameId, playUrl, testUrl, ann, bob, cat;

beforeAll(async () => {
  creator = await product.createCreator();
  [ann, bob, cat] = await Promise.all(['Ann', 'Bob', 'Cat'].map((n) => product.createAccount(n)));
});

beforeEach(async () => {
  ({ gameId, playUrl, testUrl } = await creator.publish());
  await setBoards(board('best'));
});

const setBoards = (...boards) => creator.call('set_game_leaderboards', { gameId, boards });
const entryCounts = async () => (await creator.call('get_game_stats', { gameId })).leaderboards;

async function enter(account?, url = playUrl) {
  const visitor = account
    ? await signedInVisitor(product.url, account)
    : createVisitor(product.url);
  const play = await openPlay(visitor, url);
  const lines = ({ entries }) => entries.map((e) => `${e.rank} ${e.displayName} ${e.score}`);
  return {
    ...play,
    submit: (score, boardId = 'best') => play.call('boards/submit', { boardId, score }),
    top: async (more = {}) => lines(await play.call('boards/top', { boardId: 'best', ...more })),
    around: async (range) => lines(await play.call('boards/around-me', { boardId: 'best', range })),
  };
}

async function scores(...pairs) {
  for (const [account, score] of pairs) await (await enter(account)).submit(score);
}

describe('set_game_leaderboards', () => {
  test('get_game gives the boards back in order, in a shape that can be sent again', async () => {
    const boards = [board('z', { period: 'daily' }), board('a', { sort: 'asc', name: '最速 🏁' })];
    expect(await setBoards(...boards)).toEqual({ gameId, boards, warnings: [] });
    const { leaderboards } = await creator.call('get_game', { gameId });
    expect(leaderboards).toEqual(boards);
    expect((await (await enter()).call('boards/list')).boards).toEqual(boards);
    expect((await setBoards(...leaderboards)).boards).toEqual(boards);
  });

  test('a kept board keeps its entries, and a removed one loses them with a warning', async () => {
    await scores([ann, 1], [bob, 2]);
    expect((await setBoards(board('new'), board('best', { name: 'Other' }))).warnings).toEqual([]);
    expect(await entryCounts()).toEqual([
      { boardId: 'new', entries: 0 },
      { boardId: 'best', entries: 2 },
    ]);
    expect((await setBoards()).warnings).toEqual([
      'Board "best" was removed, and its 2 entries deleted.',
    ]);
    await setBoards(board('best'));
    expect(await entryCounts()).toEqual([{ boardId: 'best', entries: 0 }]);
  });

  test('a new sort turns the board over, and the earlier score still wins a tie', async () => {
    await scores([ann, 5], [bob, 5], [cat, 9]);
    const guest = await enter();
    await guest.submit(7);
    expect((await setBoards(board('best', { sort: 'asc' }))).warnings).toEqual([
      expect.stringMatching(/sort from desc to asc and kept its 3 entries/),
    ]);
    expect(await guest.top()).toEqual(['1 Ann 5', '2 Bob 5', '3 Cat 9']);
    expect(await guest.submit(8)).toMatchObject({ best: 7, rank: 3 });
  });

  test('a new sort rewrites no entry, and every call then goes by it', async () => {
    await scores([ann, 5], [bob, 9]);
    const stored = () => product.sql('SELECT xmin::text FROM board_entries ORDER BY turn');
    const before = await stored();
    const reversed = [board('best', { sort: 'asc' })];
    await setBoards(...reversed);
    expect(await stored()).toEqual(before);
    expect((await creator.call('get_game', { gameId })).leaderboards).toEqual(reversed);
    expect((await setBoards(...reversed)).warnings).toEqual([]);

    const [play, guest] = [await enter(bob), await enter()];
    expect((await play.call('boards/list')).boards).toEqual(reversed);
    expect(await play.submit(10)).toMatchObject({ best: 9, isNewBest: false, rank: 2 });
    expect(await play.submit(5)).toMatchObject({ best: 5, isNewBest: true, rank: 2 });
    await guest.submit(4);
    expect(await guest.submit(3)).toMatchObject({ best: 3, isNewBest: true, rank: 1 });
    await play.call('boards/adopt', { guestTicket: guest.config.ticket });
    expect(await play.around(1)).toEqual(['1 Bob 3', '2 Ann 5']);
    await setBoards(board('best'));
    expect(await play.top()).toEqual(['1 Ann 5', '2 Bob 3']);
  });

  test('a sort that a process of release 0.1 sets afterwards holds', async () => {
    await scores([ann, 5], [bob, 9]);
    await setBoards(board('best', { sort: 'asc' }));
    await product.sql(`
      UPDATE board_entries SET sort_key = -sort_key FROM leaderboards WHERE id = leaderboard_id AND game_id = '${gameId}';
      UPDATE leaderboards SET sort = 'asc' WHERE game_id = '${gameId}'`);
    expect(await (await enter()).top()).toEqual(['1 Ann 5', '2 Bob 9']);
  });

  test('a new period hides the entries and deletes none', async () => {
    await scores([ann, 5]);
    expect((await setBoards(board('best', { period: 'daily' }))).warnings).toEqual([
      expect.stringMatching(/period from alltime to daily and kept its 1 entry/),
    ]);
    expect(await (await enter()).top()).toEqual([]);
    await setBoards(board('best'));
    expect(await (await enter()).top()).toEqual(['1 Ann 5']);
  });

  test.each([
    ['a boardId twice', [board('a'), board('a')], 'boards.1.boardId'],
    ['a blank name', [board('a', { name: ' ' })], 'boards.0.name'],
    ['a NUL', [board('a', { name: 'a\0' })], 'boards.0.name'],
    ['65 boards', Array.from({ length: 65 }, (_, n) => board(`b${n}`)), 'boards'],
  ])('refuses %s, and changes nothing', async (_what, boards, argument) => {
    expect(await creator.refused('set_game_leaderboards', { gameId, boards })).toMatchObject({
      code: 'validation_error',
      arguments: [argument],
    });
    expect((await creator.call('get_game', { gameId })).leaderboards).toEqual([board('best')]);
  });
});

describe('scores', () => {
  test('a player has one entry, their best, and the earlier wins a tie', async () => {
    const [first, second] = [await enter(ann), await enter(bob)];
    expect(await first.submit(10)).toEqual({ best: 10, isNewBest: true, rank: 1, recorded: true });
    expect(await second.submit(10)).toMatchObject({ isNewBest: true, rank: 2 });
    expect(await first.submit(10)).toMatchObject({ best: 10, isNewBest: false, rank: 1 });
    expect(await first.submit(-3)).toMatchObject({ best: 10, isNewBest: false, rank: 1 });
    expect(await second.submit(10.5)).toMatchObject({ best: 10.5, isNewBest: true, rank: 1 });
    expect(await first.call('boards/top', { boardId: 'best' })).toEqual({
      total: 2,
      entries: [
        {
          rank: 1,
          score: 10.5,
          displayName: 'Bob',
          playerId: second.config.player.id,
          isMe: false,
        },
        { rank: 2, score: 10, displayName: 'Ann', playerId: first.config.player.id, isMe: true },
      ],
    });
  });

  test('a score takes one statement, with its rank', async () => {
    for (const play of [await enter(ann), await enter()]) {
      const sent = await statementsDuring(() => play.submit(1), /board|score|^START/);
      expect(sent).toHaveLength(1);
    }
  });

  test('top takes a limit, and aroundMe a range', async () => {
    await scores([ann, 3], [bob, 2], [cat, 1]);
    const last = await enter(cat);
    expect(await last.top({ limit: 1 })).toEqual(['1 Ann 3']);
    expect(await last.around(0)).toEqual(['3 Cat 1']);
    expect(await last.around(1)).toEqual(['2 Bob 2', '3 Cat 1']);
    expect(await (await enter(bob)).around()).toEqual(['1 Ann 3', '2 Bob 2', '3 Cat 1']);
    expect([await (await enter(creator)).around(), await (await enter()).around()]).toEqual([
      [],
      [],
    ]);
  });

  test.each([0, 0.1 + 0.2, 5e-324, -Number.MAX_VALUE, Number.MAX_VALUE])(
    'the score %d comes back exactly',
    async (score) => {
      const play = await enter(ann);
      expect((await play.submit(score)).best).toBe(score);
      expect(await play.top()).toEqual([`1 Ann ${score}`]);
    },
  );

  test.each([
    ['submit', '{"boardId":"best","score":1e999}', 422, /finite/],
    ['submit', '{"boardId":"best","score":"7"}', 422, /finite/],
    ['submit', '{"boardId":"best","score":null}', 422, /finite/],
    ['submit', '{"boardId":"bets","score":1}', 404, /it has: best.*set_game_leaderboards/],
    ['top', '{"boardId":"a\\u0000"}', 404, /no leaderboard/],
    ['top', '{"boardId":"best","limit":101}', 422, /limit/],
    ['around-me', '{"boardId":"best","range":-1}', 422, /range/],
  ])('%s refuses %s', async (call, body, status, message) => {
    expect(await (await enter(ann)).attempt(`boards/${call}`, body)).toMatchObject({
      status,
      body: { message: expect.stringMatching(message) },
    });
    expect(await entryCounts()).toEqual([{ boardId: 'best', entries: 0 }]);
  });

  test('scores sent at once leave each player with their best', async () => {
    const plays = await Promise.all([ann, bob, cat].map((account) => enter(account)));
    const guest = await enter();
    await atOnce(30, (n) =>
      Promise.all([plays[n % 3].submit((n * 7) % 30), guest.submit((n * 7) % 30)]),
    );
    expect((await guest.submit(0)).best).toBe(29);
    expect(await plays[0].top()).toEqual(['1 Cat 29', '2 Bob 28', '3 Ann 27']);
    expect(await entryCounts()).toEqual([{ boardId: 'best', entries: 3 }]);
  });

  test('days and weeks turn in UTC, and stats count every period', async () => {
    await setBoards(board('day', { period: 'daily' }), board('week', { period: 'weekly' }));
    product.clock.freeze();
    const now = product.clock.now();
    const monday = now.getTime() - (now.getTime() % DAY) + (8 - (now.getUTCDay() || 7)) * DAY;
    const bests = [];
    for (const [time, score] of [
      [monday - DAY - 1, 9],
      [monday - DAY, 8],
      [monday - 1, 7],
      [monday, 6],
    ]) {
      product.clock.advance(time - product.clock.now().getTime());
      const play = await enter(ann);
      bests.push([(await play.submit(score, 'day')).best, (await play.submit(score, 'week')).best]);
    }
    expect(bests.join(' ')).toBe('9,9 8,9 8,9 6,6');
    expect((await entryCounts()).map(({ entries }) => entries)).toEqual([3, 2]);
  });
});

test('get_game_leaderboard reads a past day or week by any date in it', async () => {
  const day = (offset) => utcDay(new Date(monday + offset * DAY));
  const monday = Date.parse(periodKeysAt(product.clock.now()).weekly.slice(-10));
  const read = (boardId, date?) => creator.call('get_game_leaderboard', { gameId, boardId, date });
  const play = await enter(ann);
  const submit = (boardId, score, offset) =>
    play.call('boards/submit', { boardId, score, madeAt: monday + offset * DAY });
  await setBoards(board('best'), board('day', { period: 'daily' }), board('week'));
  await submit('week', 99, 0);
  await setBoards(
    board('best'),
    board('day', { period: 'daily' }),
    board('week', { period: 'weekly' }),
  );
  for (const boardId of ['day', 'week']) {
    await submit(boardId, 1, -21);
    await submit(boardId, 2, -1);
  }

  expect(await read('week')).toMatchObject({
    entries: [],
    period: { from: day(0), to: day(6), earlier: day(-7), later: null },
  });
  expect(await read('week', day(-15))).toMatchObject({
    entries: [{ rank: 1, score: 1, displayName: 'Ann' }],
    period: { from: day(-21), to: day(-15), earlier: null, later: day(-7) },
  });
  expect(await read('day', day(-2))).toMatchObject({
    total: 0,
    period: { from: day(-2), to: day(-2), earlier: day(-21), later: day(-1) },
  });
  expect((await read('day', day(-1))).entries).toMatchObject([{ score: 2 }]);
  expect((await read('best')).period).toBeNull();
  for (const [boardId, date, reason] of [
    ['best', day(0), 'no past periods'],
    ['week', day(7), 'has not begun'],
    ['day', '2026-02-30', 'YYYY-MM-DD'],
    ['day', 'yesterday', 'YYYY-MM-DD'],
  ]) {
    const refusal = await creator.refused('get_game_leaderboard', { gameId, boardId, date });
    expect(JSON.stringify(refusal)).toContain(reason);
  }
});

describe('late scores', () => {
  test('one counts in the period when it was made, for 30 days, and never in a future one', async () => {
    await setBoards(board('best', { period: 'daily' }));
    const play = await enter(ann);
    const submit = async (score, days) => {
      const madeAt = product.clock.now().getTime() + days * DAY;
      return (await play.attempt('boards/submit', { boardId: 'best', score, madeAt })).body;
    };
    expect(await submit(9, -1)).toMatchObject({ best: 9, isNewBest: true, periodEnded: true });
    expect(await submit(9, -1)).toMatchObject({ best: 9, isNewBest: false });
    expect(await submit(5, 3)).toEqual({ best: 5, isNewBest: true, rank: 1, recorded: true });
    expect((await submit(7, -31)).message).toContain('within 30 days');
    expect(await play.top()).toEqual(['1 Ann 5']);
    expect(await entryCounts()).toEqual([{ boardId: 'best', entries: 2 }]);
  });

  test('a page gets a ticket only for who is signed in, or for a guest', async () => {
    const play = await enter(ann);
    const ticketAs = (accountId) => play.attempt('ticket', { gameId, accountId });
    const submitAs = async (accountId) => {
      const headers = { 'x-play-ticket': (await ticketAs(accountId)).body.ticket };
      return (await play.call('boards/submit', { boardId: 'best', score: 1 }, headers)).recorded;
    };
    expect([await submitAs(null), await submitAs(ann.id)]).toEqual([false, true]);
    expect((await ticketAs(bob.id)).status).toBe(401);
    expect((await (await enter()).attempt('ticket', { gameId, accountId: ann.id })).status).toBe(
      401,
    );
  });
});

describe('guests', () => {
  const adopt = async (play, guest) =>
    (await play.call('boards/adopt', { guestTicket: guest.config.ticket })).adopted;

  test('a guest is ranked and not listed, until they sign in', async () => {
    await scores([ann, 9]);
    const guest = await enter();
    expect(await guest.submit(5)).toEqual({ best: 5, isNewBest: true, rank: 2, recorded: false });
    expect(await guest.submit(4)).toMatchObject({ best: 5, isNewBest: false });
    await scores([cat, 5]);
    expect(await guest.top()).toEqual(['1 Ann 9', '2 Cat 5']);
    expect(await adopt(await enter(bob), guest)).toBe(1);
    expect(await guest.top()).toEqual(['1 Ann 9', '2 Bob 5', '3 Cat 5']);
  });

  test('a guest’s score goes to one account only, and never lowers its best', async () => {
    await scores([ann, 9], [bob, 8]);
    const guest = await enter();
    await guest.submit(5);
    const plays = [await enter(ann), await enter(bob)];
    expect(tally(await atOnce(6, (n) => adopt(plays[n % 2], guest)))).toEqual({ 0: 5, 1: 1 });
    expect(await guest.top()).toEqual(['1 Ann 9', '2 Bob 8']);
  });

  test('nothing is adopted from another Game, a preview or a made-up ticket', async () => {
    const [guest, tester] = [await enter(), await enter(undefined, testUrl)];
    await guest.submit(5);
    await tester.submit(6);
    const elsewhere = await enter(ann, (await creator.publish()).playUrl);
    const here = await enter(ann);
    const madeUp = { config: { ticket: 'x' } };
    expect([
      await adopt(elsewhere, guest),
      await adopt(here, tester),
      await adopt(here, madeUp),
    ]).toEqual([0, 0, 0]);
    expect(await adopt(tester, guest)).toBe(0);
  });

  test('held scores are forgotten after a week', async () => {
    await (await enter()).submit(5);
    product.clock.advance(8 * DAY);
    await (await enter()).submit(6);
    await product.app.get(HeldScoresService).deleteExpired();
    expect(await product.sql('SELECT sort_key FROM held_scores')).toEqual([{ sort_key: -6 }]);
  });
});

test('a preview has a scratch board, which lasts across its reloads', async () => {
  await scores([ann, 9]);
  const { staged } = await creator.call('update_game', { gameId, title: 'Next', stage: true });
  const owner = await enter(creator, staged.previewUrl);
  expect(await owner.top()).toEqual([]);
  expect(await owner.submit(3)).toEqual({ best: 3, isNewBest: true, rank: 1, recorded: true });
  await (await enter(undefined, testUrl)).submit(99);
  expect(await (await enter(undefined, testUrl)).around()).toEqual(['1 Tester 99']);
  expect(await (await enter(creator)).top()).toEqual(['1 Ann 9']);
  expect(await entryCounts()).toEqual([{ boardId: 'best', entries: 1 }]);
});

describe('with a low limit', () => {
  const strict = useProduct({ LIMIT_SCORES_PER_MINUTE: '5' });

  test('scores are throttled for each player, across their plays', async () => {
    const owner = await strict.createCreator();
    const game = await owner.publish();
    await owner.call('set_game_leaderboards', { gameId: game.gameId, boards: [board('best')] });
    const visitor = await signedInVisitor(strict.url, owner);
    const submit = async (who, score) =>
      (
        await (
          await openPlay(who, game.playUrl)
        ).attempt('boards/submit', { boardId: 'best', score })
      ).status;
    expect(tally(await atOnce(8, (score) => submit(visitor, score)))).toEqual({ 200: 5, 429: 3 });
    expect(await submit(createVisitor(strict.url), 1)).toBe(200);
  });
});
