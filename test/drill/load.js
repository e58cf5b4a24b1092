import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/waiting.js';
import { ACTORS } from './actors.js';

/** Keeps every actor stepping until `stop`. */
export async function startLoad(cluster) {
  const failures = [];
  const onFailure = (error) => void failures.push(error);
  const actors = [];
  for (const create of ACTORS) actors.push(await create(cluster, onFailure));
  const steps = actors.map(() => 0);
  let isRunning = true;
  const running = actors.map(async (actor, index) => {
    for (let turn = 0; isRunning; turn++) {
      await actor.step(turn).then(() => steps[index]++, onFailure);
      await sleep(100);
    }
  });
  return {
    failures,
    /** Waits until each actor has made a whole new step. */
    async progresses() {
      const before = [...steps];
      await until(() => steps.every((count, index) => count >= before[index] + 2));
    },
    async stop() {
      isRunning = false;
      await Promise.all(running);
    },
    check: () => Promise.all(actors.map((actor) => actor.check())),
  };
}
