/** Runs `work` `count` times at once. */
export const atOnce = (count, work) =>
  Promise.all(Array.from({ length: count }, (_, index) => work(index)));

/** How often each value occurs, such as `{ ok: 30, rate_limited: 10 }`. */
export function tally(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

/** `ok`, or the code of a JSON-RPC error or a tool error, from a `postRpc` answer. */
export function outcomeOf({ body }) {
  if (body.error) return body.error.data.code;
  return body.result.isError ? body.result.structuredContent.code : 'ok';
}
