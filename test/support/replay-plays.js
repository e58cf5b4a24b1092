import { atOnce } from './counting.js';
import { openPlay } from './players.js';
import { USER_AGENTS } from './simulated-plays.js';
import { createVisitor } from './visitor.js';

const IN_FLIGHT = 12;

/**
 * Sends simulated plays to steered API processes. Gives a function that goes on up to a time.
 * Requests take turns between the processes, so two copies of one reach both at once.
 * `meanwhile` runs beside the requests of each moment.
 */
export function replayPlays(plays, { servers, playPath, cookieOf, meanwhile }) {
  let turn = 0;
  const visitorOf = ({ account }) => ({
    get(path) {
      return this.request(path);
    },
    request(path, init) {
      const visitor = createVisitor(servers[turn++ % servers.length].url);
      visitor.cookie = account ? cookieOf(account) : '';
      return visitor.request(path, init);
    },
  });

  // For each moment, what each play then does.
  const moments = new Map();
  for (const play of plays) {
    const { openedAt, starts, heartbeats, guestId, device, browser } = play;
    const times = new Set([openedAt, ...starts, ...heartbeats.flatMap(({ arrives }) => arrives)]);
    let page;
    for (const time of times) {
      const copies = (arrivals, ...call) =>
        arrivals.filter((arrival) => arrival === time).map(() => page.call(...call));
      if (!moments.has(time)) moments.set(time, []);
      moments.get(time).push(async () => {
        page ??= await openPlay(visitorOf(play), playPath);
        const headers = { 'user-agent': USER_AGENTS[browser] };
        await Promise.all(copies(starts, 'start', { guestId, device }, headers));
        await Promise.all(
          heartbeats.flatMap(({ arrives, ...body }) => copies(arrives, 'time', body)),
        );
      });
    }
  }

  const ahead = [...moments].sort(([a], [b]) => a - b);
  const setClocks = (time) => Promise.all(servers.map((server) => server.setClock(time)));
  return async (until) => {
    while (ahead[0]?.[0] <= until) {
      const [time, acts] = ahead.shift();
      await setClocks(time);
      // In the middle, so that requests are under way before it and after it.
      acts.splice(acts.length >> 1, 0, meanwhile);
      await atOnce(IN_FLIGHT, async () => {
        while (acts.length > 0) await acts.shift()();
      });
    }
    await setClocks(until);
  };
}
