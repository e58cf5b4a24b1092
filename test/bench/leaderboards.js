import assert from 'node:assert/strict';
import { gameHtml } from '../support/games.js';
import { board, openPlay } from '../support/players.js';
import { growthRow, milliseconds } from './measure.js';
import { atTwoSizes } from './site.js';

const SHAPES = {
  uniform: 'random() * 1e6',
  // Nine in ten players tie on zero, and the rest spread over nine orders of magnitude.
  skewed: 'CASE WHEN random() < 0.9 THEN 0 ELSE floor(power(1e9, random())) END',
};

async function seed(site, count) {
  const { call, visitor } = await site.signUp('agent');
  const game = await call('publish_game', { title: 'Bench', html: gameHtml(), publish: true });
  const boards = Object.keys(SHAPES).map((shape) => board(shape));
  await call('set_game_leaderboards', { gameId: game.gameId, boards });
  await site.sql(
    `INSERT INTO accounts SELECT gen_random_uuid(), 'p' || n, 'p' || n, false, NULL, now() FROM generate_series(2, $1) n`,
    [count],
  );
  const play = await openPlay(visitor, game.playUrl);
  const measures = {};
  for (const shape of Object.keys(SHAPES)) measures[shape] = await fill(site, play, shape, count);
  await site.sql('ANALYZE');
  return measures;
}

async function fill({ sql }, play, boardId, count) {
  const [{ id }] = await sql('SELECT id FROM leaderboards WHERE board_id = $1', [boardId]);
  const [me] = await sql(`SELECT id FROM accounts WHERE username = 'agent'`);
  await sql(
    `INSERT INTO board_entries SELECT $1, 'alltime', id, -(${SHAPES[boardId]}), nextval('score_turns') FROM accounts`,
    [id],
  );
  const own = `leaderboard_id = $1 AND period_key = 'alltime' AND account_id = $2`;
  const timed = (path, body, check) =>
    milliseconds(async () => check(await play.call(`boards/${path}`, { boardId, ...body })));

  /** A new best, drawn like the others, so that it can land anywhere on the board. */
  async function submit() {
    const [{ score }] = await sql(
      `UPDATE board_entries SET sort_key = 1 WHERE ${own} RETURNING ${SHAPES[boardId]} AS score`,
      [id, me.id],
    );
    return timed('submit', { score }, ({ isNewBest }) => assert.ok(isNewBest));
  }

  await submit();
  const [{ rank }] = await sql(
    `SELECT count(*)::int AS rank FROM board_entries WHERE leaderboard_id = $1
       AND (sort_key, turn) <= (SELECT sort_key, turn FROM board_entries WHERE ${own})`,
    [id, me.id],
  );
  await timed('around-me', { range: 0 }, ({ entries }) => assert.equal(entries[0].rank, rank));

  const isWhole = ({ total, entries }) => assert.ok(total === count && entries.length > 5);
  return {
    'submit with its rank': submit,
    top: () => timed('top', {}, isWhole),
    aroundMe: () => submit().then(() => timed('around-me', {}, isWhole)),
  };
}

export const benchLeaderboards = () =>
  atTwoSizes(seed, async (sites) => {
    const rows = [];
    for (const [shape, calls] of Object.entries(sites[0])) {
      for (const call of Object.keys(calls)) {
        const measures = sites.map((site) => site[shape][call]);
        rows.push(await growthRow(`${call}, ${shape} scores`, measures));
      }
    }
    return rows;
  });
