import { once } from 'node:events';
import { createServer } from 'node:http';

/** A second server on loopback, whose pages a test writes. */
export function useOtherSite() {
  const pages = [];
  const server = createServer(({ url }, response) => {
    response
      .writeHead(200, { 'content-type': 'text/html; charset=utf-8' })
      .end(pages[url.slice(1)]);
  });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => {
    server.closeAllConnections();
    server.close();
  });
  return {
    /** Under `127.0.0.1`, a browser takes it for the same site as the product, and sends cookies. */
    urlOf: (html, hostname = 'blog.localhost') =>
      `http://${hostname}:${server.address().port}/${pages.push(html) - 1}`,
  };
}
