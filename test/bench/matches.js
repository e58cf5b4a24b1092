import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { saveWriter } from '../support/big-data.js';
import { countingRules, gameWithRules, LIMIT_BREAKERS, startMatch } from '../support/matches.js';
import { openPlay } from '../support/players.js';
import { interleaved, milliseconds } from './measure.js';
import { atTwoSizes, withSite } from './site.js';

const ROUNDS = { rounds: 400, warmUp: 300 };

/** 8 KB of rules, and a state of about 1 KB. */
const RULES = `const WORDS = ${JSON.stringify(Array.from({ length: 700 }, () => randomBytes(4).toString('hex')))};
${countingRules('', 'draw(state) { state.deck = WORDS.slice(0, 80); state.next = 3 - state.next }')}`;

/** Gives a function that makes the next move of a two-player match, and its seats. */
async function moverOn({ signUp }, rules = RULES, name = 'player') {
  const people = [await signUp(`${name}-1`), await signUp(`${name}-2`)];
  const game = { title: 'Bench', html: gameWithRules(rules), maxPlayers: 2, publish: true };
  const { playUrl } = await people[0].call('publish_game', game);
  const plays = await Promise.all(people.map(({ visitor }) => openPlay(visitor, playUrl)));
  const seats = await startMatch(plays);
  let moves = 0;
  return { move: () => seats[moves++ % 2].move('draw'), seats };
}

/** Copies the match, with its seats and one action, as if each copy waited for a move. */
async function withWaiting(site, count) {
  const mover = await moverOn(site);
  await mover.move();
  await site.sql(
    `WITH copies AS (
       INSERT INTO matches SELECT (json_populate_record(m, json_build_object('id', gen_random_uuid(), 'code', 'C' || n))).*
       FROM matches m, generate_series(1, $1) AS n RETURNING id, game_id
     ), seats AS (
       INSERT INTO match_seats (match_id, number, game_id, holder, is_open, joined_at)
       SELECT id, n, game_id, md5(id::text || n), true, now() FROM copies, generate_series(1, 2) AS n)
     INSERT INTO match_actions SELECT id, 0, '{"kind":"setup"}', now() FROM copies`,
    [count],
  );
  await site.sql('VACUUM ANALYZE');
  return mover.move;
}

const timed = (works) =>
  interleaved(
    works.map((work) => () => milliseconds(work)),
    ROUNDS,
  );

const rowOf = (name, [ours, baseline], most) => ({
  name,
  ours,
  baseline,
  unit: 'ms',
  target: `at most ${most}x`,
  met: ours <= most * baseline,
});

const againstSave = () =>
  withSite(['api'], async (site) => {
    const { move, seats } = await moverOn(site);
    const commit = await saveWriter(seats[0].play);
    const save = async () =>
      assert.equal((await commit([['slot', randomBytes(17).toString('hex')]])).outcome, 'saved');
    return rowOf('A move, against a small save write', await timed([move, save]), 3);
  });

/** Ten callers keep another Creator's rules at their time limit. */
const besideEndlessRules = () =>
  withSite(['api'], async (site) => {
    const { move } = await moverOn(site);
    const { seats } = await moverOn(
      site,
      countingRules('', `draw() { ${LIMIT_BREAKERS['an endless loop'][0]} }`),
      'other',
    );
    const [quiet] = await timed([move]);
    let isOver = false;
    const flood = Array.from({ length: 10 }, async () => {
      while (!isOver) await seats[0].attempt('draw');
    });
    const [noisy] = await timed([move]).finally(() => (isOver = true));
    await Promise.all(flood);
    return rowOf(
      "A move beside another Game's endless loops, against one alone",
      [noisy, quiet],
      3,
    );
  });

export const benchMatches = async () => [
  await againstSave(),
  await atTwoSizes(
    withWaiting,
    async (moves) =>
      rowOf('A move, 100,000 waiting matches against 1,000', await timed(moves), 1.5),
    [100_000, 1000],
  ),
  await besideEndlessRules(),
];
