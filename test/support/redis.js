import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { freePort } from './ports.js';

/** A Redis on loopback that keeps nothing on disk. */
export async function startRedis(port = undefined) {
  port ??= await freePort();
  const server = spawn('redis-server', ['--bind', '127.0.0.1', '--port', port, '--save', '']);
  await new Promise((resolve, reject) => {
    server.stdout.on('data', (text) => text.includes('Ready to accept') && resolve());
    server.on('error', (cause) =>
      reject(new Error('This needs redis-server on the PATH.', { cause })),
    );
    server.on('exit', () => reject(new Error('Redis stopped as it started.')));
  });
  const exited = once(server, 'exit');
  return {
    port,
    pid: server.pid,
    url: `redis://127.0.0.1:${port}`,
    stop: () => server.kill('SIGKILL') && exited,
  };
}
