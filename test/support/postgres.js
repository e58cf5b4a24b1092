import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { chown, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from './ports.js';
import { whilePaused } from './processes.js';

const DEBIAN = '/usr/lib/postgresql';

/** Debian keeps the server's programs off the PATH. */
function programOf(name) {
  const [newest] = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  return newest ? join(DEBIAN, newest, 'bin', name) : name;
}

/** PostgreSQL refuses to run as root. */
async function asItsUser(...words) {
  const [file, ...args] =
    process.getuid() === 0 ? ['runuser', '-u', 'postgres', '--', ...words] : words;
  return (await promisify(execFile)(file, args, { cwd: tmpdir() })).stdout.trim();
}

/** A PostgreSQL server of the caller's own, on loopback. `files` go in its folder, by name. */
export async function startPostgres(options = '', files = {}) {
  const folder = await asItsUser('mktemp', '-d', join(tmpdir(), 'miradock-postgres-XXXXXX'));
  const port = await freePort();
  const run = (name, ...args) => asItsUser(programOf(name), ...args);
  const control = (...args) =>
    run('pg_ctl', '-D', folder, '-l', join(folder, 'log'), '-w', ...args);
  const start = () =>
    control('start', '-o', `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1 ${options}`);
  await run('initdb', '-N', '-A', 'trust', '-U', 'postgres', '-E', 'UTF8', '-D', folder);
  const { uid, gid } = await stat(folder);
  for (const [name, text] of Object.entries(files)) {
    await writeFile(join(folder, name), text, { mode: 0o600 });
    await chown(join(folder, name), uid, gid);
  }
  await start();
  return {
    folder,
    urlOf: (database) => `postgres://postgres@127.0.0.1:${port}/${database}`,
    run,
    start,
    stop: (mode) => control('stop', '-m', mode),
    /** Pauses the server, and then all its children, of which it can make no more. */
    async whilePaused(work) {
      const pid = parseInt(await readFile(join(folder, 'postmaster.pid'), 'utf8'));
      return whilePaused([pid], async () => {
        const children = await readFile(`/proc/${pid}/task/${pid}/children`, 'utf8');
        return whilePaused(children.match(/\d+/g).map(Number), work);
      });
    },
    async remove() {
      await control('stop', '-m', 'immediate').catch(() => undefined);
      await rm(folder, { recursive: true });
    },
  };
}
