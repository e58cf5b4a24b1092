import { freePort } from './ports.js';
import { startRole } from './processes.js';

const PRELOAD = new URL('steered-api-preload.js', import.meta.url);

/** A real API process whose clock stands at `now` until it is set, and which runs jobs when told. */
export async function startSteeredApi(env, now) {
  const port = await freePort();
  const server = await startRole('api', {
    ...env,
    NODE_OPTIONS: `--import=${PRELOAD}`,
    STEERED_NOW: `${now}`,
    STEERED_PORT: `${port}`,
  });
  const order = (name) => async (value) => {
    const body = JSON.stringify([name, value]);
    const response = await fetch(`http://127.0.0.1:${port}`, { method: 'POST', body });
    const text = await response.text();
    if (!response.ok) throw new Error(`${name} failed: ${text}`);
  };
  return { ...server, setClock: order('setClock'), count: order('count'), upkeep: order('upkeep') };
}
