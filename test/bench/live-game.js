import assert from 'node:assert/strict';
import pg from 'pg';
import { atOnce } from '../support/counting.js';
import { gameHtml } from '../support/games.js';
import { toolCall } from '../support/rpc.js';
import { interleaved, milliseconds, requestRate } from './measure.js';
import { withSdkExample, withSite } from './site.js';

const BOARDS = [{ boardId: 'best', name: 'Best', sort: 'desc', period: 'alltime' }];

async function publishGame({ call }) {
  const { gameId } = await call('publish_game', {
    title: 'Bench',
    html: gameHtml(),
    publish: true,
  });
  await call('set_game_leaderboards', { gameId, boards: BOARDS });
  await call('update_game', { gameId, title: 'Next', stage: true });
  return gameId;
}

export const benchGetGame = () =>
  withSite(['api'], (site) =>
    withSdkExample(async (exampleUrl) => {
      const agents = await atOnce(32, async (index) => {
        const agent = await site.signUp(`agent-${index}`);
        return {
          token: agent.token,
          message: toolCall('get_game', { gameId: await publishGame(agent) }),
        };
      });
      const ours = { url: `${site.url}/mcp`, expected: '"versionCount":1' };
      const idle = [{ message: toolCall('get_game_sdk_spec', {}) }];
      const [one, many, baseline] = await interleaved(
        [
          () => requestRate({ ...ours, callers: agents.slice(0, 1) }),
          () => requestRate({ ...ours, callers: agents }),
          () => requestRate({ url: exampleUrl, callers: idle, expected: '"text":"done"' }),
        ],
        { rounds: 3 },
      );
      const row = (name, rate) => ({
        name,
        ours: rate,
        baseline,
        unit: 'requests/s',
        target: "at least the SDK example's empty tool",
        met: rate >= baseline,
      });
      return [row('get_game, one credential', one), row('get_game, 32 accounts', many)];
    }),
  );

/** The rows that a year of plays leaves: four plays for each player, a third of them guests. */
async function seedPlays(client, gameId, count) {
  await client.query(
    `WITH made AS (
       SELECT n / 4 AS player, now() - (n % 365) * interval '1 day' AS at FROM generate_series(0, $2 - 1) n
     ), recorded AS (
       INSERT INTO plays SELECT gen_random_uuid(), $1, $1, player % 3 = 0, at, 60 FROM made
     ), days AS (
       SELECT player, (at AT TIME ZONE 'UTC')::date AS day FROM made
     ), players AS (
       INSERT INTO game_players SELECT $1, player, min(day), max(day) FROM days GROUP BY player RETURNING *
     )
     INSERT INTO game_days
     SELECT $1, day, sum(plays), sum(guests), sum(plays) * 60, sum(new), sum(seen), sum(back) FROM (
       SELECT day, 1, (player % 3 = 0)::int, 0, 0, 0 FROM days
       UNION ALL SELECT first_day, 0, 0, (player_key::int % 3 <> 0)::int, 0, 0 FROM players
       UNION ALL SELECT last_day, 0, 0, 0, 1, (first_day < last_day)::int FROM players
     ) AS counted (day, plays, guests, new, seen, back) GROUP BY day`,
    [gameId, count],
  );
}

export const benchStats = () =>
  withSite(['api'], async (site) => {
    const agent = await site.signUp('agent');
    const client = new pg.Client(site.databaseUrl);
    await client.connect();
    const measures = [];
    for (const count of [1_000_000, 100_000]) {
      const gameId = await publishGame(agent);
      await seedPlays(client, gameId, count);
      measures.push(() =>
        milliseconds(async () =>
          assert.equal((await agent.call('get_game_stats', { gameId })).playCount, count),
        ),
      );
    }
    await client.end();
    const [ours, baseline] = await interleaved(measures, { rounds: 300, warmUp: 100 });
    return [
      {
        name: 'get_game_stats at 1,000,000 plays, against 100,000',
        ours,
        baseline,
        unit: 'ms',
        target: 'at most 2x',
        met: ours <= 2 * baseline,
      },
    ];
  });
