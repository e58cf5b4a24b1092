import { utcDay } from '../../src/platform/clock.js';
import { atOnce } from '../support/counting.js';
import { createMigratedDatabase, onRealPostgres } from '../support/databases.js';
import { expectedInsights, withoutDigits } from '../support/expected-insights.js';
import { gameHtml } from '../support/games.js';
import { RAISED_LIMITS } from '../support/processes.js';
import { replayPlays } from '../support/replay-plays.js';
import { callerOf, signUp } from '../support/sign-up.js';
import { DAY, seededRandom, simulatePlays } from '../support/simulated-plays.js';
import { startSteeredApi } from '../support/steered-api.js';

// Each test goes on from the day on which the one before it stopped.

const isFull = onRealPostgres && !process.env.TEST_QUICK;
const SIZE = isFull ? { count: 10_000, accounts: 40 } : { count: 300, accounts: 3 };
const TIME_LIMIT = 900_000;
const MINUTE = 60_000;

// Ahead of the database's own clock, so that nothing seems to it to have expired.
const firstDay = (Math.floor(Date.now() / DAY) + 2) * DAY;
const { plays, releases } = simulatePlays({ seed: 17, firstDay, ...SIZE });
const day = (number) => firstDay + number * DAY;

const servers = [];
const versions = [];
let database, agents, gameId, playUntil;

beforeAll(async () => {
  database = await createMigratedDatabase();
  const env = { ...database.env, ...RAISED_LIMITS };
  const start = async () => servers.push(await startSteeredApi(env, firstDay));
  const first = start();
  // The process that holds an embedded database must be the last to stop.
  if (!onRealPostgres) await first;
  await Promise.all([first, start()]);

  const people = await atOnce(SIZE.accounts + 1, (index) =>
    signUp(servers[index % 2].url, `person-${index}`),
  );
  agents = servers.map(({ url }) => callerOf(url, people[0].token));
  await release();

  const { chance, pick } = seededRandom(18);
  const jobs = [
    ...servers.flatMap(({ count, upkeep }) => [count, upkeep]),
    ...agents.map((call) => () => call('get_game_insights', { gameId })),
  ];
  playUntil = replayPlays(plays, {
    servers,
    playPath: '/play/simulated',
    cookieOf: (account) => people[account].visitor.cookie,
    meanwhile: () => chance(isFull ? 0.8 : 0.15) && atOnce(3, () => pick(jobs)()),
  });
});
afterAll(async () => {
  for (const server of servers.toReversed()) await server.stop();
  await database.drop();
});

async function release() {
  const html = gameHtml(`Release ${versions.length}`);
  ({ gameId } = await (gameId
    ? agents[1]('update_game', { gameId, html })
    : agents[0]('publish_game', { title: 'Simulated', slug: 'simulated', html, publish: true })));
  const [live] = (await agents[0]('list_game_versions', { gameId })).versions;
  versions.push({ id: live.versionId, html, releasedAt: releases[versions.length] });
}

const byKey = (rows, column) => Object.fromEntries(rows.map((row) => [row[column], row]));

/** Errors with as many plays come in any order, and a group shows any one of its messages. */
function expectErrors({ errors, leftOut }, { all, live, others }) {
  const alike = (error) => ({ ...error, message: withoutDigits(error.message) });
  const [old, fresh] = [true, false].map((wanted) =>
    live.filter(({ status }) => (status === 'ongoing') === wanted),
  );
  const mostPlayed = [...fresh, ...old].slice(0, 6).sort((a, b) => b.plays - a.plays);
  const listed = [...mostPlayed, ...others.slice(0, 3)];
  for (const error of errors) expect(all.map(alike)).toContainEqual(alike(error));
  expect(errors.map((error) => error.plays)).toEqual(listed.map((error) => error.plays));
  expect(new Set(errors.map((error) => JSON.stringify(error))).size).toBe(listed.length);
  expect(leftOut?.errors ?? 0).toBe(live.length + others.length - listed.length);
}

/** Plays on to `now`, checks every figure, and gives the answer for 30 days. */
async function checkAt(now) {
  while (releases[versions.length] <= now) {
    await playUntil(releases[versions.length]);
    await release();
  }
  await playUntil(now);
  let answer;
  const questions = [
    ['day', 2],
    ['device', 7],
    ['version', 30],
    ['device', 30],
    ['day', 30],
  ];
  for (const [index, [by, days]] of questions.entries()) {
    answer = await agents[index % 2]('get_game_insights', { gameId, days, by });
    const { rows, errors, ...expected } = expectedInsights(plays, { versions, now, days });
    const { since, totals, distributions, funnel, release, columns } = answer;
    expect({ since, totals, distributions, funnel, release }).toEqual(expected);
    const named = answer.rows.map((row) =>
      Object.fromEntries(columns.map((column, place) => [column, row[place]])),
    );
    expect(named).toHaveLength(rows[by].length);
    expect(byKey(named, by)).toEqual(byKey(rows[by], by));
    expectErrors(answer, errors);
  }
  return answer;
}

/** All that an answer says is different in the live release. */
const claimsOf = ({ release, errors }) =>
  Object.fromEntries(
    [
      ...Object.entries(release.measures).map(([name, { change }]) => [name, change]),
      ...(release.steps ?? []).map(({ name, change }) => [name, change]),
      ...errors.map(({ message, status }) => [message, status]),
    ].filter(([, claim]) => ['better', 'worse', 'new', 'fixed'].includes(claim)),
  );

const step = (name, work) => test(name, work, TIME_LIMIT);

step('plays that are going on across midnight count on the day on which they began', async () => {
  const { rows } = await checkAt(day(3) + MINUTE);
  const begun = (from, to) => plays.filter(({ starts: [at] }) => at >= from && at < to).length;
  expect(begun(day(3) - MINUTE, day(3))).toBeGreaterThan(0);
  expect(rows[2].slice(0, 2)).toEqual([utcDay(new Date(day(2))), begun(day(2), day(3))]);
});

step('an identical release is not reported as different', async () => {
  expect(claimsOf(await checkAt(day(13) + 60 * MINUTE))).toEqual({});
});

step('nor is it when more of its players come on phones', async () => {
  const answer = await checkAt(day(20) + 60 * MINUTE);
  // Taken all together, its loads do look slower.
  const { before, now } = answer.release.measures.slowLoad;
  expect(now[0] / now[1] - before[0] / before[1]).toBeGreaterThan(isFull ? 0.1 : 0.05);
  expect(claimsOf(answer)).toEqual({});
});

step('a release is not blamed for plays that have only just begun', async () => {
  const claims = claimsOf(await checkAt(day(21) + MINUTE));
  for (const name of ['overAMinute', 'neverLoaded', 'noInput', 'won'])
    expect(claims).not.toHaveProperty(name);
});

step('a real change is reported, and nothing else is', async () => {
  const answer = await checkAt(day(30) + 60 * MINUTE);
  expect(claimsOf(answer)).toEqual({
    // The short run has too few plays to carry this one.
    ...(isFull && { withError: 'worse' }),
    slowLoad: 'worse',
    'No touches': 'new',
    'music.ogg': 'fixed',
  });
  expect(answer.findings[0]).toMatch(/line 4 is new.* phone plays/);
});

step("the figures stay when the plays' own records have gone", async () => {
  await playUntil(day(39));
  await servers[0].count();
  await servers[1].upkeep();
  await checkAt(day(39));
  const { totals } = await agents[0]('get_game_insights', { gameId, days: 90 });
  expect(totals.plays).toBe(SIZE.count);
});
