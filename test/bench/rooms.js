import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { atOnce } from '../support/counting.js';
import { gameHtml } from '../support/games.js';
import { openPlay } from '../support/players.js';
import { freePort } from '../support/ports.js';
import { residentMegabytes, spawnNode } from '../support/processes.js';
import { startRedis } from '../support/redis.js';
import { sit } from '../support/rooms.js';
import { createVisitor } from '../support/visitor.js';
import { until } from '../support/waiting.js';
import { interleaved, percentile } from './measure.js';
import { withSite } from './site.js';

const PER_SECOND = 10;
const SECONDS = 5;

/** Rooms of four, whose players alternate between the site's processes. */
async function fillRooms(site, count) {
  const { playUrl } = await (
    await site.signUp(`agent-${count}`)
  ).call('publish_game', { title: 'Rooms', html: gameHtml(), maxPlayers: 4, publish: true });
  const play = await openPlay(createVisitor(site.url), playUrl);
  const enter = async (wish, index) =>
    sit(
      site.servers[index % site.servers.length].url,
      (await play.call('rooms/enter', wish)).seatKey,
    );
  const seats = [];
  while (seats.length < 4 * count) {
    const first = await enter({ how: 'create' }, 0);
    seats.push(
      first,
      ...(await atOnce(3, (index) => enter({ how: 'join', code: first.code }, index + 1))),
    );
  }
  return seats;
}

/** Every player sends on a fixed schedule. Gives the p99 of the delays, and what went wrong. */
async function chatter(seats) {
  const delays = [];
  let reordered = 0;
  for (const { socket } of seats) {
    const expected = new Map();
    socket.off('message').on('message', (from, _seq, json) => {
      const { count, at } = JSON.parse(json);
      if (count < expected.get(from)) reordered++;
      expected.set(from, count + 1);
      delays.push(performance.now() - at);
    });
  }
  const total = seats.length * PER_SECOND * SECONDS;
  const start = performance.now();
  for (let sent = 0; sent < total; await sleep(1)) {
    const due = Math.min(total, ((performance.now() - start) / 1000) * seats.length * PER_SECOND);
    for (; sent < due; sent++) {
      seats[sent % seats.length].send(
        JSON.stringify({ count: sent, at: performance.now(), x: 0.123, y: 0.456 }),
      );
    }
  }
  await until(() => delays.length === 3 * total, 10).catch(() => undefined);
  return { p99: percentile(delays, 0.99), lost: 3 * total - delays.length, reordered };
}

const leaveAll = (seats) => seats.forEach(({ socket }) => socket.disconnect());

async function withBareRelay(REDIS_URL, bench) {
  const ports = [await freePort(), await freePort()];
  const script = fileURLToPath(new URL('bare-relay-server.js', import.meta.url));
  const servers = ports.map((PORT) => spawnNode([script], { PORT, REDIS_URL }));
  try {
    await Promise.all(servers.map((server) => server.printed('Listening')));
    return await bench(
      await atOnce(400, (index) =>
        sit(`http://127.0.0.1:${ports[index % 2]}`, `${index >> 2} ${crypto.randomUUID()}`),
      ),
    );
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}

export async function benchRooms() {
  const redis = await startRedis();
  const compare = async (site, bareSeats) => {
    const measures = [await fillRooms(site, 100), bareSeats].map((seats) => async () => {
      const { p99, ...faults } = await chatter(seats);
      assert.deepEqual(faults, { lost: 0, reordered: 0 });
      return p99;
    });
    const [ours, baseline] = await interleaved(measures, { rounds: 7, warmUp: 2 });
    const name = 'p99 delay in 100 rooms of 4 on Redis, none lost or reordered';
    return [
      {
        name,
        ours,
        baseline,
        unit: 'ms',
        target: 'at most 2x a bare relay',
        met: ours <= 2 * baseline,
      },
    ];
  };
  return withSite(
    ['api', 'api'],
    (site) => withBareRelay(redis.url, (bareSeats) => compare(site, bareSeats)),
    { REDIS_URL: redis.url },
  ).finally(redis.stop);
}

/** Adds rooms until messages are late or refused. */
export const benchRoomsOnPostgres = () =>
  withSite(['api', 'api'], async (site) => {
    const seats = await fillRooms(site, 60);
    const rows = [];
    await chatter(seats.slice(0, 40));
    for (const rooms of [10, 20, 30, 40, 60]) {
      const { p99, lost, reordered } = await chatter(seats.slice(0, 4 * rooms));
      const met = p99 < 100 && lost + reordered === 0;
      const name = `p99 delay in ${rooms} rooms of 4 on PostgreSQL, ${lost} lost and ${reordered} reordered`;
      rows.push({
        name,
        ours: p99,
        baseline: 100,
        unit: 'ms',
        target: 'under 100 ms',
        met,
      });
      if (!met) break;
    }
    leaveAll(seats);
    return rows;
  });

export const benchIdlePlayers = () =>
  withSite(['api'], async (site) => {
    const [{ pid }] = site.servers;
    const before = await residentMegabytes(pid);
    const seats = await fillRooms(site, 500);
    await sleep(10_000);
    const ours = (await residentMegabytes(pid)) - before;
    assert.ok(seats.every(({ socket }) => socket.connected));
    leaveAll(seats);
    return [
      {
        name: 'Memory that 2,000 idle players add to one process',
        ours,
        baseline: 200,
        unit: 'MB',
        target: 'under 200 MB',
        met: ours < 200,
      },
    ];
  });
