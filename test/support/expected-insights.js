// The figures of docs/guides/insights.md, worked out the slow way from a list of simulated plays.
// It must share no code with the product.

const DAY = 86_400_000;
const DEVICES = ['phone', 'tablet', 'desktop'];

const dayOf = (time) => Math.floor(time / DAY);
const dateOf = (day) => new Date(day * DAY).toISOString().slice(0, 10);
const minuteOf = (time) => `${new Date(time).toISOString().slice(0, 16)}Z`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;
const pair = (plays, counts) => [plays.filter(counts).length, plays.length];
const on = (device, plays) => plays.filter((play) => play.device === device);
export const withoutDigits = (text) => text.replace(/\d+/g, '#');

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return [...groups];
}

const countBy = (items, keyOf) =>
  Object.fromEntries(groupBy(items, keyOf).map(([key, group]) => [key, group.length]));

/** Each play as the server knows it at `now`. */
function knownAt(simulated, now) {
  const plays = simulated
    .filter(({ starts }) => starts[0] <= now)
    .map((play) => {
      const last = play.heartbeats.findLast(({ arrives }) => arrives[0] <= now);
      const [beganAt] = play.starts;
      const believed = play.heartbeats.flatMap(({ seconds, arrives }) =>
        arrives.filter((at) => at <= now).map((at) => Math.min(seconds, (at - beganAt) / 1000)),
      );
      const seen = { seconds: Math.max(0, ...believed), errors: [], steps: [], ...last?.observed };
      return { ...play, ...seen, beganAt, day: dayOf(beganAt), returned: {} };
    })
    .sort((a, b) => a.beganAt - b.beganAt);
  for (const [, own] of groupBy(plays, (play) => play.player))
    for (const later of [1, 7])
      if (own[0].day + later < dayOf(now))
        own[0].returned[later] = own.some(({ day }) => day === own[0].day + later);
  return plays;
}

const among = (valueOf, counts) => (plays) =>
  pair(
    plays.map(valueOf).filter((value) => value !== undefined),
    counts,
  );

const MEASURES = {
  withError: (plays) => pair(plays, (play) => play.errors.length > 0),
  neverLoaded: (plays) => pair(plays, (play) => play.loadMs === undefined),
  slowLoad: among(
    (play) => play.loadMs,
    (loadMs) => loadMs >= 5000,
  ),
  noInput: (plays) => pair(plays, (play) => !play.hadInput),
  overAMinute: (plays) => pair(plays, (play) => play.seconds >= 60),
  lowFps: among(
    (play) => play.fps,
    (fps) => fps < 30,
  ),
  return1: among((play) => play.returned[1], Boolean),
  return7: among((play) => play.returned[7], Boolean),
};
const MORE_IS_BETTER = ['overAMinute', 'return1', 'return7'];
const COMPARED_AT_ONCE = ['slowLoad', 'lowFps', 'return1', 'return7'];

const figuresOf = (plays) => ({
  plays: plays.length,
  averageSeconds: plays.length > 0 ? Math.round(mean(plays.map((play) => play.seconds))) : 0,
  ...Object.fromEntries(Object.entries(MEASURES).map(([name, of]) => [name, of(plays)])),
});

function bands(values, ends) {
  const bandOf = (value) => {
    const from = ends.findLast((end) => end <= value) ?? 0;
    const to = ends.find((end) => end > value);
    return to ? `${from}-${to}` : `${from}+`;
  };
  return countBy(values.filter(Number.isFinite), bandOf);
}

function funnelOf(plays) {
  const reached = plays.flatMap((play) =>
    play.steps.map(([name, value], place) => ({ name, value, place })),
  );
  const meanPlace = ([, steps]) => mean(steps.map((step) => step.place));
  return groupBy(reached, (step) => step.name)
    .sort(
      (a, b) =>
        meanPlace(a) - meanPlace(b) || b[1].length - a[1].length || a[0].localeCompare(b[0]),
    )
    .map(([name, steps]) => {
      const values = steps.map((step) => step.value).filter((value) => value !== null);
      const averageValue = values.length > 0 ? Math.round(100 * mean(values)) / 100 : undefined;
      return { name, plays: steps.length, averageValue };
    });
}

/** Cochran-Mantel-Haenszel: 1 for a rise, -1 for a fall and 0 if the numbers carry neither. */
function shiftIn(measure, before, live) {
  let [excess, variance, weight] = [0, 0, 0];
  for (const device of DEVICES) {
    const [[a, n], [b, m]] = [measure(on(device, live)), measure(on(device, before))];
    if (n === 0 || m === 0) continue;
    excess += a - (n * (a + b)) / (n + m);
    variance += (n * m * (a + b) * (n + m - a - b)) / ((n + m) ** 2 * (n + m - 1));
    weight += (n * m) / (n + m);
  }
  // Luck takes a chi-square of one degree past 10.828 once in 1,000 times.
  const isRare = variance >= 5 && Math.max(0, Math.abs(excess) - 0.5) ** 2 / variance > 10.828;
  return isRare && Math.abs(excess / weight) >= 0.03 ? Math.sign(excess) : 0;
}

function compare(before, live, isYoung) {
  const compared = (measure, moreIsBetter, counts) => {
    const shift = shiftIn(measure, before, live);
    const change = shift > 0 === moreIsBetter ? 'better' : 'worse';
    return {
      before: measure(before),
      now: measure(live),
      change: shift !== 0 && (!isYoung || counts(shift)) ? change : undefined,
    };
  };
  const measures = Object.entries(MEASURES).map(([name, measure]) => [
    name,
    compared(
      measure,
      MORE_IS_BETTER.includes(name),
      (shift) => COMPARED_AT_ONCE.includes(name) || (name === 'withError' && shift > 0),
    ),
  ]);
  const steps = funnelOf([...before, ...live]).map(({ name }) => {
    const reached = (plays) => pair(plays, (play) => play.steps.some(([step]) => step === name));
    return { name, ...compared(reached, true, () => false) };
  });
  const changed = steps.filter((step) => step.change);
  return {
    measures: Object.fromEntries(measures),
    steps: changed.length > 0 ? changed : undefined,
  };
}

/** Fisher's exact test: could luck put every play that was `hit` among `plays`, and none in `others`? */
function rulesOutLuck(hit, plays, others) {
  let luck = 1;
  for (const device of DEVICES) {
    const [own, other] = [on(device, plays).length, on(device, others).length];
    for (let drawn = 0; drawn < on(device, hit).length; drawn++)
      luck *= (own - drawn) / (own + other - drawn);
  }
  return luck < 0.01;
}

const messageOf = ({ kind, message }) => `${kind} ${withoutDigits(message)}`;

const groupOf = (error) =>
  error.kind === 'uncaught_error' && error.line ? `${error.file} ${error.line}` : messageOf(error);

/** All errors last seen since `firstDay`, of the live version and of only others, by their plays. */
function errorsOf(all, { live, before, firstDay, isYoung, versions }) {
  const had = (plays, error) =>
    plays.some((play) => play.errors.some((other) => messageOf(other) === messageOf(error)));
  const length = (plays) => mean(plays.map((play) => play.seconds));
  const liveVersion = versions.length - 1;
  const statusOf = (error, hit, plays) => {
    if (hit[0].version === liveVersion) {
      if (before.length === 0 || had(before, error)) return 'ongoing';
      return rulesOutLuck(hit, plays, before) ? 'new' : 'maybe_new';
    }
    if (had(live, error)) return undefined;
    const tooShort = isYoung && length(live) < length(plays) / 2;
    return !tooShort && rulesOutLuck(hit, plays, live) ? 'fixed' : 'maybe_fixed';
  };

  const covered = all.filter(
    ({ version, day }) => [liveVersion, before[0]?.version].includes(version) || day >= firstDay,
  );
  const errors = groupBy(covered, (play) => play.version).flatMap(([version, plays]) => {
    const met = plays.flatMap((play) => play.errors.map((error) => ({ error, play })));
    return groupBy(met, ({ error }) => groupOf(error)).flatMap(([, group]) => {
      const [{ error }] = group;
      const hit = [...new Set(group.map(({ play }) => play))];
      const status = statusOf(error, hit, plays);
      if (!status || hit.at(-1).day < firstDay) return [];
      const devices = groupBy(hit, (play) => play.device).map(([device, { length }]) => [
        device,
        [length, on(device, plays).length],
      ]);
      return {
        ...error,
        status,
        source: error.line && versions[version].html.split('\n')[error.line - 1],
        versionId: versions[version].id,
        plays: hit.length,
        devices: Object.fromEntries(devices),
        browsers: countBy(hit, (play) => play.browser),
        firstSeen: minuteOf(hit[0].beganAt),
        lastSeen: minuteOf(hit.at(-1).beganAt),
      };
    });
  });
  errors.sort((a, b) => b.plays - a.plays);
  const isLive = (error) => error.versionId === versions[liveVersion].id;
  const gone = errors.filter((error) => !isLive(error));
  const others = groupBy(gone, messageOf).map(([, [mostPlayed]]) => mostPlayed);
  return { all: errors, live: errors.filter(isLive), others };
}

/** `versions` are those released so far, in order, each with its `id`, `html` and `releasedAt`. */
export function expectedInsights(simulated, { versions, now, days }) {
  const all = knownAt(simulated, now);
  const firstDay = dayOf(now) - days + 1;
  const plays = all.filter((play) => play.day >= firstDay);
  const [live, before] = [1, 2].map((back) =>
    all.filter((play) => play.version === versions.length - back),
  );
  const { id: versionId, releasedAt } = versions.at(-1);
  const isYoung = now - releasedAt < DAY / 12;
  const rowsBy = (column, keyOf) =>
    groupBy(plays, keyOf).map(([key, group]) => ({ [column]: key, ...figuresOf(group) }));

  return {
    since: dateOf(firstDay),
    totals: figuresOf(plays),
    distributions: {
      loadSeconds: bands(
        plays.map((play) => play.loadMs / 1000),
        [1, 2, 3, 5, 10, 20],
      ),
      playSeconds: bands(
        plays.map((play) => play.seconds),
        [10, 30, 60, 180, 600, 1800],
      ),
      fps: bands(
        plays.map((play) => play.fps),
        [15, 30, 50],
      ),
    },
    funnel: funnelOf(plays),
    release: {
      versionId,
      releasedAt: new Date(releasedAt).toISOString(),
      plays: live.length,
      ...(before.length > 0 && {
        before: { versionId: versions.at(-2).id, plays: before.length },
        ...compare(before, live, isYoung),
      }),
    },
    rows: {
      day: rowsBy('day', (play) => dateOf(play.day)),
      version: rowsBy('version', (play) => versions[play.version].id),
      device: rowsBy('device', (play) => play.device),
    },
    errors: errorsOf(all, { live, before, firstDay, isYoung, versions }),
  };
}
