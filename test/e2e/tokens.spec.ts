import { outcomeOf } from '../support/counting.js';
import { gameHtml } from '../support/games.js';
import { useProduct } from '../support/product.js';
import { toolCall } from '../support/rpc.js';
import { signedInVisitor } from '../support/visitor.js';

const TOKEN = /miradock_mcp_[0-9a-f]{64}/;

const product = useProduct({ LIMIT_TOKENS_PER_ACCOUNT: '3' });
let visitor;
beforeEach(async () => {
  visitor = await signedInVisitor(product.url, await product.createAccount());
});

async function create(form) {
  // The newest token is listed first.
  product.clock.advance(1);
  const { text, headers } = await visitor.post('/app/mcp', form);
  expect(headers.get('cache-control')).toBe('no-store');
  return { token: TOKEN.exec(text)[0], revokePath: /\/app\/mcp\/[\w-]+\/revoke/.exec(text)[0] };
}

const publishWith = async (token) =>
  outcomeOf(await product.rpc(token, toolCall('publish_game', { title: 'T', html: gameHtml() })));

test('a token is shown once, and its name stays text', async () => {
  const { token } = await create({ kind: 'write', name: '<img src=x>' });
  const { text } = await visitor.get('/app/mcp');
  expect(text).not.toMatch(TOKEN);
  expect(text).toContain(`…${token.slice(-4)}`);
  expect(text).toContain('&lt;img src=x>');
});

test('a write token writes, and a read token does not', async () => {
  expect(await publishWith((await create({ kind: 'write' })).token)).toBe('ok');
  expect(await publishWith((await create({ kind: 'read' })).token)).toBe('permission_denied');
});

test('the page shows when a token was last used', async () => {
  const { token } = await create({ kind: 'read' });
  const lastUse = async () =>
    /Last used <time datetime="(.*?)"/i.exec((await visitor.get('/app/mcp')).text)?.[1];
  expect(await lastUse()).toBeUndefined();
  product.clock.freeze();
  for (let use = 0; use < 2; use++) {
    product.clock.advance(60_000);
    await product.rpc(token, { method: 'ping' });
    expect(await lastUse()).toBe(product.clock.now().toISOString());
  }
});

test('only its owner revokes a token, and the next request is refused', async () => {
  const { token, revokePath } = await create({ kind: 'write' });
  await (await signedInVisitor(product.url, await product.createAccount())).post(revokePath);
  expect(await publishWith(token)).toBe('ok');
  expect((await visitor.post(revokePath)).location).toBe('/app/mcp');
  expect(await publishWith(token)).toBe('unauthorized');
});

test.each([
  { kind: 'root' },
  { kind: 'read', name: 'x'.repeat(61) },
  { kind: 'read', name: 'a\0' },
])('the form %j is refused', async (form) => {
  expect((await visitor.post('/app/mcp', form)).status).toBe(422);
});

test('an account holds a limited number', async () => {
  await create({ kind: 'read' });
  await create({ kind: 'read' });
  expect((await visitor.post('/app/mcp', { kind: 'read' })).text).toContain('Revoke one first');
});
