import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';

/** A loopback proxy that gives each request to the next of `targets`, and adds `headers` to it. */
export async function startProxy(headers = {}) {
  const targets = [];
  let turn = 0;
  const server = createServer((request, response) => {
    const target = targets[turn++ % targets.length];
    if (!target) return response.writeHead(503).end();
    const options = { method: request.method, headers: { ...request.headers, ...headers } };
    const upstream = forward(target + request.url, { ...options, agent: false }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers);
      pipeline(answer, response, () => undefined);
    });
    upstream.on('error', () => response.destroy());
    request.pipe(upstream);
  }).listen(0, '127.0.0.1');
  server.on('upgrade', (request, socket) => {
    const { port } = new URL(targets[turn++ % targets.length]);
    const upstream = connect(port, '127.0.0.1');
    const lines = Object.entries(request.headers).map((header) => header.join(': '));
    upstream.write([`GET ${request.url} HTTP/1.1`, ...lines, '', ''].join('\r\n'));
    pipeline(socket, upstream, socket, () => socket.destroy());
  });
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    targets,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
