// Makes up a month of plays from a seed. It sends nothing, and works out no figures.

const SECOND = 1000;
const HOUR = 3600 * SECOND;
export const DAY = 24 * HOUR;
const DAYS = 30;

/** Plays come in two waves a day. The second begins 20 s before midnight UTC. */
const WAVES = [11 * HOUR, DAY - 20 * SECOND];
/** The seconds after a wave at which its pages speak. */
const BEATS = [30, 200, 2000];
/** How many waves later a guest may come back. */
const RETURN_WAVES = [1, 2, 3, 13, 14];

export const USER_AGENTS = {
  Safari:
    'Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 Mobile/15E148 Safari/604.1',
  Firefox: 'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0',
  Chrome:
    'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.0.0 Safari/537.36',
};

/** Mulberry32, with the ways of drawing that a simulation needs. */
export function seededRandom(seed) {
  const next = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(next() * count);
  return { below, chance: (share) => next() < share, pick: (list) => list[below(list.length)] };
}

/** Versions 0 and 1 behave alike. Version 2 finds its music, but loads slowly and breaks on phones. */
function errorsOf({ chance, below }, version, device) {
  const uncaught = (message, line) => ({ kind: 'uncaught_error', message, line });
  const missing = (message) => ({ kind: 'missing_file', message });
  return [
    chance(0.06) && uncaught(`No slot ${below(500)}`, 3),
    chance(0.02) && uncaught(`Timed out after ${below(500)} ms`),
    chance(0.03) && missing('level1.png'),
    chance(0.01) && missing('level2.png'),
    chance(0.015) && { kind: 'blocked_request', message: 'https://fonts.example/pixel.woff' },
    chance(0.025) && { kind: 'sdk_call_failed', message: `No board ${below(20)}` },
    version < 2 && chance(0.2) && missing('music.ogg'),
    version === 0 && chance(0.001) && uncaught('Out of luck', 2),
    version === 2 && device === 'phone' && chance(0.85) && uncaught('No touches', 4),
  ].filter(Boolean);
}

/** What a page would send at each of `BEATS`. Phones fare worse, whatever the version. */
function heartbeatsOf(random, version, device) {
  const { chance, pick, below } = random;
  const onPhone = device === 'phone';
  if (chance(0.03)) return [];
  const loaded = chance(0.96);
  const slow = chance(version === 2 ? 0.85 : onPhone ? 0.45 : 0.05);
  const loadMs = pick(slow ? [5000, 9999, 10_000, 20_000] : [0, 999, 1000, 2000, 3000, 4999]);
  const hadInput = loaded && chance(onPhone ? 0.7 : 0.95);
  const length = pick(
    chance(onPhone ? 0.8 : 0.4) ? [0, 9, 10, 29, 30, 59] : [60, 179, 180, 600, 1800, below(1900)],
  );
  const errors = errorsOf(random, version, device);
  const steps = hadInput ? ['started', 'level 1', 'level 2', 'won'] : [];
  steps.length = Math.min(steps.length, 1 + below(onPhone ? 3 : 6));
  if (hadInput && chance(0.3)) steps.splice(1 + below(steps.length), 0, 'shop');
  const score = below(100);

  const count = BEATS.findIndex((beat) => beat >= length) + 1;
  const loadsAt = below(count);
  return BEATS.slice(0, count).map((beat, index) => {
    const soFar = (list) => list.slice(0, Math.ceil((list.length * (index + 1)) / count));
    const isUp = loaded && index >= loadsAt;
    const playing = isUp && hadInput;
    return {
      after: beat * SECOND,
      seconds: Math.min(beat, length),
      observed: {
        sequence: index + 1,
        loadMs: isUp ? loadMs : undefined,
        hadInput: playing,
        fps: playing ? pick(chance(onPhone ? 0.5 : 0.1) ? [10, 15, 25] : [30, 50, 60]) : undefined,
        errors: soFar(errors),
        steps: soFar(playing ? steps : []).map((name) => [
          name,
          name.startsWith('level') ? score + 7.5 * index : null,
        ]),
      },
    };
  });
}

/**
 * `count` plays over 30 days from the midnight `firstDay`, and when each version is released. Times
 * are in milliseconds. A heartbeat has each time at which a copy of it `arrives`.
 */
export function simulatePlays({ seed, count, accounts, firstDay }) {
  const random = seededRandom(seed);
  const { chance, pick, below } = random;
  // The second is released while plays of the first are going on.
  const releases = [0, 8 * DAY + WAVES[0] + 100 * SECOND, 21 * DAY - HOUR].map(
    (after) => firstDay + after,
  );
  const waves = Array.from({ length: DAYS }, (_, day) =>
    WAVES.map((time) => firstDay + day * DAY + time),
  ).flat();
  const plays = [];

  for (const [wave, openedAt] of waves.entries()) {
    const version = releases.findLastIndex((time) => time <= openedAt);
    // From day 13 on, most players come on phones.
    const someDevice = () =>
      chance(wave < 26 ? 0.15 : 0.8) ? 'phone' : chance(0.2) ? 'tablet' : 'desktop';
    // Each guest decides alone, so that the first days' guests come back no more often than later ones.
    const returners = plays.filter(
      (play) => !play.account && RETURN_WAVES.includes(wave - play.wave) && chance(0.08),
    );
    // Sign-ins last 30 days, and the last wave goes on past that.
    const accountShare = wave < waves.length - 1 ? 0.06 : 0;
    const inWave = new Map();

    while (plays.length < Math.round((count * (wave + 1)) / waves.length)) {
      const account = chance(accountShare) ? 1 + below(accounts) : undefined;
      const back = account ? undefined : returners.pop();
      const guestId = back?.guestId ?? `simulated-guest-${plays.length}`;
      const player = account ?? guestId;
      // Two tabs that open at once are on one device, so it does not matter which is the first.
      const device = inWave.get(player) ?? back?.device ?? someDevice();
      inWave.set(player, device);
      const browser = back?.browser ?? pick(Object.keys(USER_AGENTS));
      const made = heartbeatsOf(random, version, device);
      // A slow network brings `start` with the first heartbeat, which at night is the next day.
      const startsLate = chance(0.1);
      const heartbeats = made.slice(startsLate ? 1 : 0).map(({ after, ...heartbeat }) => {
        const onTime = openedAt + after;
        const late = pick([openedAt + BEATS.at(-1) * SECOND, waves[wave + 1], waves[wave + 9]]);
        const odd = [[onTime, onTime], [onTime, late], [late]];
        return { ...heartbeat, arrives: late && chance(0.3) ? pick(odd) : [onTime] };
      });
      const start = openedAt + (startsLate ? BEATS[0] * SECOND : 0);
      plays.push({
        ...{ wave, openedAt, version, player, account, guestId, device, browser, heartbeats },
        starts: chance(0.05) ? [start, start] : [start],
      });
    }
  }
  return { plays, releases };
}
