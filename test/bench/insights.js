import assert from 'node:assert/strict';
import { countPlay } from '../../dist/src/modules/insights/count-play.js';
import { addCounts, sumOf } from '../../dist/src/modules/insights/tally.js';
import { gameHtml } from '../support/games.js';
import { DAY, simulatePlays } from '../support/simulated-plays.js';
import { budgetRow, growthRow, milliseconds, SIZES } from './measure.js';
import { atTwoSizes } from './site.js';

const DAYS = 30;
/** Each of these stands for many plays, so that seeding takes seconds. */
const SAMPLE = 10_000;
/** Of the simulation's errors: an old one, a new one, and one that was fixed too long ago to be listed. */
const THREE_ERRORS = /No slot|No touches|music/;

/** The simulation's month, ending today, as the product's own counter would leave it. */
function countedSample(versionIds, messages) {
  const firstDay = (Math.floor(Date.now() / DAY) - DAYS + 1) * DAY;
  const { plays, releases } = simulatePlays({ seed: 17, count: SAMPLE, accounts: 40, firstDay });
  const firstPlays = new Map();
  const sample = plays.map(({ openedAt, version, device, browser, player, heartbeats }) => {
    const { seconds = 0, observed: all } = heartbeats.at(-1) ?? {};
    const observed = all && {
      ...all,
      errors: all.errors.filter(({ message }) => messages.test(message)),
    };
    const startedAt = new Date(openedAt);
    const { change, counted } = countPlay({ startedAt, browser, seconds, observed });
    const [day, versionId] = [startedAt.toISOString().slice(0, 10), versionIds[version]];
    const play = {
      day,
      versionId,
      device,
      browser,
      startedAt,
      seconds,
      counted,
      change,
      ages: new Set(),
    };
    if (!firstPlays.has(player)) firstPlays.set(player, play);
    const first = firstPlays.get(player);
    first.ages.add((Date.parse(day) - Date.parse(first.day)) / DAY);
    return play;
  });
  for (const { ages, change } of sample)
    for (const age of [0, 1, 7])
      if (ages.has(age)) addCounts(change.counts, { [`cohort ${age}`]: 1 });
  return { sample, releases };
}

/** The rows of `insight_days` for `copies` of each play. */
function daysOf(sample, copies) {
  const days = new Map();
  for (const { day, versionId, device, change } of sample) {
    const key = [day, versionId, device].join();
    if (!days.has(key)) days.set(key, { day, versionId, device, changes: [] });
    days.get(key).changes.push(change);
  }
  return [...days.values()].map(({ changes, ...key }) => {
    const tally = sumOf(Array(copies).fill(sumOf(changes)));
    const signatures = [...new Set(tally.errors.flatMap((error) => error.signatures))];
    return { ...key, tally, signatures };
  });
}

async function seedInsights(site, count, messages = /./) {
  const { call } = await site.signUp(`agent-${count}`);
  const { gameId } = await call('publish_game', { title: 'Hit', html: gameHtml(), publish: true });
  for (const title of ['Second', 'Third'])
    await call('update_game', { gameId, html: gameHtml(title) });
  const { versions } = await call('list_game_versions', { gameId });
  const versionIds = versions.map(({ versionId }) => versionId).reverse();
  const { sample, releases } = countedSample(versionIds, messages);
  const copies = count / SAMPLE;

  for (const [index, versionId] of versionIds.entries()) {
    const moved = [versionId, new Date(releases[index])];
    await site.sql('UPDATE releases SET released_at = $2 WHERE version_id = $1', moved);
  }
  await site.sql(
    `INSERT INTO insight_days SELECT $1, * FROM jsonb_to_recordset($2)
       AS days (day date, "versionId" uuid, device text, tally jsonb, signatures text[])`,
    [gameId, JSON.stringify(daysOf(sample, copies))],
  );
  // A server keeps only a week of these. Here all of them stay, which can only cost more.
  await site.sql(
    `INSERT INTO plays (id, game_id, by_guest, version_id, started_at, seconds, device, browser, counted)
     SELECT gen_random_uuid(), $1, true, sample.* FROM generate_series(1, $3), jsonb_to_recordset($2)
       AS sample ("versionId" uuid, "startedAt" timestamptz, seconds int, device text, browser text, counted jsonb)`,
    [gameId, JSON.stringify(sample), copies],
  );
  await site.sql('ANALYZE');

  const ask = (args) => call('get_game_insights', { gameId, ...args });
  const measure = () =>
    milliseconds(async () => assert.equal((await ask({ days: DAYS })).totals.plays, count));
  return { site, ask, measure };
}

async function sizeRow({ ask }) {
  const answer = await ask();
  const name = `An answer of get_game_insights with ${answer.errors.length} errors`;
  return budgetRow(name, Buffer.byteLength(JSON.stringify(answer)) / 1000, 4, 'KB');
}

export const benchInsights = () =>
  atTwoSizes(seedInsights, async ([large, small]) => [
    await growthRow('get_game_insights', [large.measure, small.measure], SIZES, 1.5),
    await sizeRow(await seedInsights(small.site, SAMPLE, THREE_ERRORS)),
    await sizeRow(small),
  ]);
