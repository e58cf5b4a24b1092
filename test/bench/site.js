import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { createDatabase } from '../support/databases.js';
import { freePort } from '../support/ports.js';
import { command, RAISED_LIMITS, spawnNode, startRole } from '../support/processes.js';
import { signUp } from '../support/sign-up.js';
import { SIZES } from './measure.js';

/** Runs `bench` against the built product, as separate processes on a database of their own. */
export async function withSite(roles, bench, env = {}) {
  const database = await createDatabase();
  const client = new pg.Client(database.env.DATABASE_URL);
  const running = [];
  try {
    await client.connect();
    await command(['migrate'], database.env);
    for (const role of roles)
      running.push(await startRole(role, { ...database.env, ...RAISED_LIMITS, ...env }));
    const { url } = running[0];
    return await bench({
      url,
      servers: running,
      env: database.env,
      sql: async (text, parameters) => (await client.query(text, parameters)).rows,
      signUp: (name) => signUp(url, name),
    });
  } finally {
    await Promise.all(running.map((role) => role.stop()));
    await client.end();
    await database.drop();
  }
}

/** Runs `bench` against two sites, which `seed` fills to the two sizes. */
export const atTwoSizes = (seed, bench, sizes = SIZES) =>
  withSite(['api'], (large) =>
    withSite(['api'], async (small) =>
      bench([await seed(large, sizes[0]), await seed(small, sizes[1])]),
    ),
  );

export async function withSdkExample(bench) {
  const PORT = String(await freePort());
  const server = spawnNode([fileURLToPath(new URL('sdk-example-server.js', import.meta.url))], {
    PORT,
  });
  try {
    await server.printed('Listening');
    return await bench(`http://127.0.0.1:${PORT}/mcp`);
  } finally {
    await server.stop();
  }
}
