import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { ToolRegistry } from '../../src/mcp/tools/tool-registry.js';
import { useProduct } from '../support/product.js';
import { toolReference } from '../support/tool-reference.js';
import { createVisitor } from '../support/visitor.js';

const product = useProduct();
const get = (path) => createVisitor(product.url).get(path);

test('the tool reference is current (`npm run docs` writes it)', () => {
  const generated = toolReference(product.app.get(ToolRegistry));
  if (process.env.UPDATE_DOCS) writeFileSync('docs/tool-reference.md', generated);
  expect(readFileSync('docs/tool-reference.md', 'utf8')).toBe(generated);
});

test('every file in docs/ is a page and in the README, and every link in it leads somewhere', async () => {
  const files = readdirSync('docs', { recursive: true }).filter((name) => name.endsWith('.md'));
  // The README links to the guides' folder.
  const broken = files.filter(
    (name) => !readFileSync('README.md', 'utf8').includes(`(docs/${name.split('/')[0]})`),
  );
  for (const path of files.map((name) => `/docs/${name.slice(0, -3)}`)) {
    const [content] = /<main[^]*<\/main>/.exec((await get(path)).text);
    for (const href of [
      path,
      ...[...content.matchAll(/<a href="(.*?)"/g)].map(([, link]) => link),
    ]) {
      const url = new URL(href, product.url + path);
      if (url.origin !== product.url) continue;
      const { status, text } = await get(url.pathname);
      const isThere = status === 200 && (!url.hash || text.includes(`id="${url.hash.slice(1)}"`));
      if (!isThere) broken.push(`${href} on ${path}`);
    }
  }
  expect(broken).toEqual([]);
});

test("the guide to each client carries this server's address", async () => {
  const { text } = await get('/docs/connect');
  expect(text.split(`${product.url}/mcp`).length).toBeGreaterThan(6);
  expect(text).not.toContain('127.0.0.1:3000/');
});

test.each(['nothing', '..%2FREADME', 'constructor', 'guides/..%2Ftools'])(
  '/docs/%s is not found',
  async (name) => {
    expect((await get(`/docs/${name}`)).status).toBe(404);
  },
);
