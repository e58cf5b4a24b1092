import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

// Systems choose ports above these for outgoing connections and for `listen(0)`.
const [FIRST, END] = [11_000, 16_000];

async function tryToListen(port) {
  const server = createServer().listen(port, '127.0.0.1').unref();
  try {
    await once(server, 'listening');
    return server;
  } catch (error) {
    if (error.code !== 'EADDRINUSE') throw error;
  }
}

/**
 * A loopback port that stays free while its server starts, or between a stop and a restart.
 * This process holds the next port until it exits, which tells other tests that this one is taken.
 */
export async function freePort() {
  for (let tries = 0; tries < 1000; tries++) {
    const port = FIRST + 2 * randomInt((END - FIRST) / 2);
    const probe = (await tryToListen(port + 1)) && (await tryToListen(port));
    if (!probe) continue;
    await once(probe.close(), 'close');
    return port;
  }
  throw new Error(
    `No port from ${FIRST} to ${END} is free. Stop the tests that are still running.`,
  );
}
