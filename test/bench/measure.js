import assert from 'node:assert/strict';
import autocannon from 'autocannon';

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

export const median = (values) => percentile(values, 0.5);

export async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each measure. They take turns, so that a busy moment slows them all. */
export async function interleaved(measures, { rounds, warmUp = 1 }) {
  const samples = measures.map(() => []);
  for (let round = -warmUp; round < rounds; round++) {
    for (const [index, measure] of measures.entries()) {
      const sample = await measure();
      if (round >= 0) samples[index].push(sample);
    }
  }
  return samples.map(median);
}

/**
 * Requests a second over 32 connections, which take turns between `callers`. A refusal is HTTP 200
 * too, so every body must hold `expected`.
 */
export async function requestRate({ url, callers, expected }) {
  let connection = 0;
  const result = await autocannon({
    url,
    method: 'POST',
    connections: 32,
    duration: 4,
    setupClient(client) {
      const { token = '', message } = callers[connection++ % callers.length];
      client.setHeadersAndBody(
        {
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
          authorization: `Bearer ${token}`,
        },
        JSON.stringify({ jsonrpc: '2.0', id: 1, ...message }),
      );
    },
    verifyBody: (body) => body.includes(expected),
  });
  assert.deepEqual([result.errors, result.non2xx, result.mismatches], [0, 0, 0]);
  return result.requests.total / result.duration;
}

export const SIZES = [1_000_000, 100_000];

/** Compares the same measure at two sizes. */
export async function growthRow(name, measures, sizes = SIZES, maxRatio = 2) {
  const [large, small] = sizes.map((size) => size.toLocaleString('en'));
  const [ours, baseline] = await interleaved(measures, { rounds: 300, warmUp: 100 });
  return {
    name: `${name}, ${large} rows against ${small}`,
    ours,
    baseline,
    unit: 'ms',
    target: `at most ${maxRatio}x`,
    met: ours <= maxRatio * baseline,
  };
}

export const budgetRow = (name, ours, baseline, unit = 'MB') => ({
  name: `${name}, against its budget`,
  ours,
  baseline,
  unit,
  target: 'under it',
  met: ours < baseline,
});
