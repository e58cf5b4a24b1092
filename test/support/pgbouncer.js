import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from './ports.js';
import { until } from './waiting.js';

/** PgBouncer on loopback, in front of one database. `settings` go in its `[pgbouncer]` section. */
export async function startPgBouncer(databaseUrl, settings) {
  const url = new URL(databaseUrl);
  const [folder, port] = [await mkdtemp(join(tmpdir(), 'miradock-pgbouncer-')), await freePort()];
  const own = {
    listen_addr: '127.0.0.1',
    listen_port: port,
    unix_socket_dir: '',
    auth_type: 'any',
  };
  const lines = [
    '[databases]',
    `${url.pathname.slice(1)} = host=${url.hostname} port=${url.port} user=${url.username}`,
    '[pgbouncer]',
    ...Object.entries({ ...own, ...settings }).map((setting) => setting.join(' = ')),
  ];
  await writeFile(join(folder, 'pgbouncer.ini'), lines.join('\n'));
  await chmod(folder, 0o755);
  // It refuses to run as root, and Debian keeps it off other users' PATH.
  const user = process.getuid() === 0 ? ['-u', 'postgres'] : [];
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn('pgbouncer', [...user, join(folder, 'pgbouncer.ini')], { env });
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  await once(child, 'spawn').catch(() => {
    throw new Error('This test needs PgBouncer. On Debian: apt-get install pgbouncer');
  });
  const exited = once(child, 'close');
  await until(() => {
    if (child.exitCode !== null) throw new Error(`PgBouncer did not start:\n${log}`);
    return log.includes('process up');
  });
  url.port = port;
  return {
    url: url.href,
    async stop() {
      child.kill('SIGKILL');
      await exited;
      await rm(folder, { recursive: true });
    },
  };
}
