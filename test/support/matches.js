import { randomUUID } from 'node:crypto';

/** A valid Game whose rules begin on line 4. */
export const gameWithRules = (rules, page = '') => `<!doctype html>
<meta name="viewport" content="width=device-width">
<script type="miradock/rules">
${rules}
</script>
<output></output>${page}`;

/** Players take turns to add to a sum. Each has a secret, and whoever reaches 10 wins. */
export const countingRules = (more = '', moves = '') => `export default {
  setup: ({ players, random }) => ({ players, sum: 0, next: 1, secrets: Array.from({ length: players }, () => 'secret-' + random()) }),
  turn: ({ next }) => [next],
  view: ({ sum, secrets }, player) => ({ sum, own: secrets[player - 1] }),
  result: ({ sum, last }) => sum >= 10 && { winners: [last] },
  moves: {
    add(state, amount, { player }) {
      if (!(amount >= 0 && amount <= 10)) throw new RangeError('Add 0 to 10');
      Object.assign(state, { sum: state.sum + amount, last: player, next: (player % state.players) + 1 });
    },
    ${moves}
  },
  ${more}
};`;

/** One player guesses the day's number, and scores the count of guesses. */
export const DAILY_RULES = `export default {
  daily: true,
  boards: ['fewest'],
  setup: ({ dailyRandom }) => ({ secret: dailyRandom(), guesses: 0 }),
  turn: () => 1,
  moves: {
    guess(state, isLast) {
      state.guesses++;
      state.isOver = isLast;
    },
  },
  view: ({ secret }) => secret,
  result: ({ isOver, guesses }) => isOver && { winners: [1], scores: { fewest: { 1: guesses } } },
};`;

/** Code for a move that breaks a limit, and what its fault says. */
export const LIMIT_BREAKERS = {
  'an endless loop': ['for (;;);', 'took more than'],
  'an endless loop that catches': ['for (;;) try { for (;;); } catch {}', 'took more than'],
  'a backtracking regular expression': [`/(a+)+b/.test('a'.repeat(99))`, 'took more than'],
  'endless recursion': ['(function again() { again() })()', 'nested too deeply'],
  'endless allocation': ['for (const all = []; ; ) all.push(new Uint8Array(1e6))', 'MiB of memory'],
  'a huge BigInt power': ['for (;;) (3n ** 500000n).toString()', 'took more than'],
  'a huge indexOf': ['[].indexOf.call({ length: 2 ** 40 }, 1)', 'took more than'],
  'deeply nested JSON': [`JSON.parse('['.repeat(100000))`, 'nested too deeply'],
  'a large state': [`state.all = 'x'.repeat(70000)`, 'The state takes'],
};

/** One player's seat in a match, driven as the play page would. `play` is from `openPlay`. */
export async function seatIn(play, wish = {}) {
  const { tab } = wish;
  const { match } = await play.call('matches/enter', { how: 'create', ...wish });
  const matchId = match.id;
  const note = (snapshot) => Object.assign(seat, snapshot, { view: JSON.parse(snapshot.view) });
  const seat = {
    play,
    request: (name, argument) => ({
      matchId,
      tab,
      name,
      argument: JSON.stringify(argument),
      after: seat.ownMoves,
      key: randomUUID(),
    }),
    /** Gives the answer's body, which for a refusal has `sdk_code` and `message`. */
    attempt: async (...move) =>
      (await seat.play.attempt('matches/move', seat.request(...move))).body,
    move: async (...move) => note(await seat.play.call('matches/move', seat.request(...move))),
    open: async () => note((await seat.play.call('matches/open', { matchId, tab })).match),
    resign: async () => note(await seat.play.call('matches/resign', { matchId, tab })),
  };
  return note(match);
}

/** Seats each play in one new match, which then begins. */
export async function startMatch([first, ...others], wish = {}) {
  const host = await seatIn(first, { players: others.length + 1, ...wish });
  const seats = [host];
  for (const play of others) seats.push(await seatIn(play, { how: 'join', code: host.code }));
  for (const seat of seats) await seat.open();
  return seats;
}
