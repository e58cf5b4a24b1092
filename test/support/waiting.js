import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is truthy, and gives it. */
export async function until(ask, seconds = 90) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(25)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Never became true: ${ask}`);
}
