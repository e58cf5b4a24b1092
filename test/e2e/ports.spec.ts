import { once } from 'node:events';
import { createServer } from 'node:net';
import { atOnce } from '../support/counting.js';
import { freePort } from '../support/ports.js';
import { spawnNode } from '../support/processes.js';

test('a port for a test stays free while other servers start', async () => {
  const servers = [];
  function listen(port) {
    const server = createServer().listen(port, '127.0.0.1');
    servers.push(server);
    return once(server, 'listening');
  }
  try {
    const ports = await atOnce(150, freePort);
    await atOnce(400, () => listen(0));
    const results = await Promise.allSettled(ports.map(listen));
    expect(results.filter(({ status }) => status === 'rejected')).toEqual([]);
  } finally {
    for (const server of servers) server.close();
  }
});

test('two processes are never given one port', async () => {
  const ours = await atOnce(150, freePort);
  const script = `
    const { freePort } = await import('${new URL('../support/ports.js', import.meta.url)}');
    console.log(JSON.stringify(await Promise.all(Array.from({ length: 150 }, freePort))));`;
  const { stdout } = await spawnNode(['--input-type=module', '--eval', script], {}).exited;
  expect(new Set([...ours, ...JSON.parse(stdout)]).size).toBe(300);
});
