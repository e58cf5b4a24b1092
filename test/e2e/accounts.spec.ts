import { AccountsService } from '../../src/modules/accounts/accounts.service.js';
import { DAY } from '../../src/platform/clock.js';
import { atOnce, tally } from '../support/counting.js';
import { useProduct } from '../support/product.js';
import { createVisitor, PASSWORD, signedInVisitor } from '../support/visitor.js';

const submit = (product, path, username, password = PASSWORD) =>
  createVisitor(product.url).post(path, { username, password });

describe('with sign-up open', () => {
  const product = useProduct();

  test('a person signs up, out and in again', async () => {
    const visitor = createVisitor(product.url);
    expect((await visitor.get('/app/mcp')).location).toBe('/login?next=%2Fapp%2Fmcp');
    const { location, headers } = await visitor.post('/signup', {
      username: 'Robin',
      password: 'pässword one',
    });
    expect(location).toBe('/');
    expect(headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
    expect((await visitor.get('/app/mcp')).text).toContain('Robin');

    const { cookie } = visitor;
    await visitor.post('/logout');
    expect((await visitor.get('/app/mcp', { cookie })).status).toBe(303);

    await visitor.post('/login', {
      username: ' @ROBIN ',
      password: 'pässword one'.normalize('NFD'),
    });
    expect((await visitor.get('/app/mcp')).status).toBe(200);
  });

  test.each([
    ['/signup', 'taken', PASSWORD, 'is taken'],
    ['/signup', 'TAKEN', PASSWORD, 'is taken'],
    ['/signup', 'Admin', PASSWORD, 'reserved'],
    ['/signup', '"><b>x', PASSWORD, 'A username has'],
    ['/signup', 'nul\0', PASSWORD, 'A username has'],
    ['/signup', 'fine', 'short', 'Choose a password'],
    ['/login', 'taken', 'not the password', 'do not match'],
    ['/login', 'no\0body', PASSWORD, 'do not match'],
  ])(
    '%s as %j is refused with the reason, on the form',
    async (path, username, password, reason) => {
      await submit(product, '/signup', 'taken');
      const { status, text, headers } = await submit(product, path, username, password);
      expect([status, headers.get('set-cookie')]).toEqual([422, null]);
      expect(text).toContain(reason);
      expect(text).toContain('name="password"');
      expect(text).not.toContain('<b>');
    },
  );

  test('a form with missing or repeated fields is refused', async () => {
    const visitor = createVisitor(product.url);
    expect((await visitor.post('/login', {})).status).toBe(422);
    expect((await visitor.post('/login', 'username=a&username=b&password=c')).status).toBe(422);
    expect((await visitor.request('/login', { method: 'POST' })).status).toBe(422);
    expect((await visitor.request('/login', { method: 'POST', body: '[]' })).status).toBe(422);
  });

  test('of concurrent sign-ups for one name, one wins', async () => {
    const answers = await atOnce(5, () => submit(product, '/signup', 'contested'));
    expect(tally(answers.map(({ status }) => status))).toEqual({ 303: 1, 422: 4 });
  });

  test.each([
    ['/play/abc?version=staged', '/play/abc?version=staged'],
    ['https://other.example/', '/'],
    ['//other.example', '/'],
  ])('next=%s leads to %s', async (next, expected) => {
    const { username } = await product.createAccount();
    expect(
      (await submit(product, `/login?next=${encodeURIComponent(next)}`, username)).location,
    ).toBe(expected);
  });

  test.each([
    { origin: 'https://other.example' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
    {},
  ])('a signed-in POST with %j changes nothing', async (headers) => {
    const account = await product.createAccount();
    const visitor = await signedInVisitor(product.url, account);
    expect(
      (await visitor.post('/app/mcp', { kind: 'write', name: 'Planted' }, headers)).status,
    ).toBe(403);
    expect((await visitor.post('/logout', {}, headers)).status).toBe(403);
    const page = await visitor.get('/app/mcp');
    expect([page.status, page.text.includes('Planted')]).toEqual([200, false]);
  });

  test('another site cannot sign a person in', async () => {
    const { username } = await product.createAccount();
    const answer = await createVisitor(product.url).post(
      '/login',
      { username, password: PASSWORD },
      { origin: 'https://other.example' },
    );
    expect([answer.status, answer.headers.get('set-cookie')]).toEqual([403, null]);
  });

  test('suspension stops the cookie, the password and the token until it is lifted', async () => {
    const account = await product.createAccount();
    const visitor = await signedInVisitor(product.url, account);
    const statuses = async () => [
      (await visitor.get('/app/mcp')).status,
      (await submit(product, '/login', account.username)).status,
      (await product.rpc(account.token, { method: 'ping' })).status,
    ];
    await product.app.get(AccountsService).suspend(account.id);
    expect(await statuses()).toEqual([303, 403, 401]);
    await product.app.get(AccountsService).restore(account.id);
    expect(await statuses()).toEqual([200, 303, 200]);
  });

  test('the database holds no password, cookie or token', async () => {
    const account = await product.createAccount();
    const visitor = await signedInVisitor(product.url, account);
    const rows = JSON.stringify(
      await Promise.all(
        ['accounts', 'passwords', 'sign_ins', 'mcp_tokens'].map((table) =>
          product.sql(`TABLE ${table}`),
        ),
      ),
    );
    expect(rows).toContain('$argon2id$');
    for (const secret of [PASSWORD, visitor.cookie.split('=')[1], account.token.slice(-20)]) {
      expect(rows).not.toContain(secret);
    }
  });

  test('a sign-in lasts 30 days', async () => {
    const visitor = await signedInVisitor(product.url, await product.createAccount());
    product.clock.advance(29 * DAY);
    expect((await visitor.get('/app/mcp')).status).toBe(200);
    product.clock.advance(DAY);
    expect((await visitor.get('/app/mcp')).status).toBe(303);
  });
});

describe('with sign-up closed, over HTTPS', () => {
  const product = useProduct({ SIGNUP: 'false', PUBLIC_URL: 'https://games.example' });

  test('nobody signs up, and accounts still sign in', async () => {
    expect((await createVisitor(product.url).get('/signup')).text).toContain('Sign-up is closed');
    expect((await submit(product, '/signup', 'newcomer')).status).toBe(403);
    expect((await createVisitor(product.url).get('/login')).text).not.toContain('/signup');
    const { headers } = await submit(product, '/login', (await product.createAccount()).username);
    expect(headers.get('set-cookie')).toMatch(/^__Host-.*Secure/);
  });
});

describe('throttling', () => {
  const product = useProduct({
    LIMIT_SIGN_INS_PER_MINUTE: '3',
    LIMIT_SIGN_INS_PER_USERNAME_PER_MINUTE: '5',
    LIMIT_SIGN_UPS_PER_HOUR: '2',
    LIMIT_PASSWORD_FORMS_PER_MINUTE: '6',
    TRUST_PROXY: 'true',
  });
  beforeAll(() => product.clock.freeze());

  const statuses = async (count, path, address, username) => {
    const post = (index) =>
      createVisitor(product.url).post(
        path,
        { username: username(index), password: PASSWORD },
        { 'x-forwarded-for': address },
      );
    return tally((await atOnce(count, post)).map(({ status }) => status));
  };

  test('sign-in is limited by address and by username', async () => {
    expect(await statuses(5, '/login', '192.0.2.1', () => 'target')).toEqual({ 422: 3, 429: 2 });
    expect(await statuses(3, '/login', '192.0.2.2', () => '@TARGET')).toEqual({ 422: 2, 429: 1 });
    expect(await statuses(1, '/login', '192.0.2.2', () => 'another')).toEqual({ 422: 1 });
  });

  test('either form can be sent only so often, whatever it holds', async () => {
    const { username } = await product.createAccount();
    expect(await statuses(7, '/login', '192.0.2.3', () => username)).toEqual({ 303: 6, 429: 1 });
    expect(await statuses(7, '/signup', '192.0.2.3', () => username)).toEqual({ 422: 6, 429: 1 });
  });

  test('sign-up is limited by address, and an IPv6 network is one address', async () => {
    expect(await statuses(3, '/signup', '2001:db8::1', (index) => `one-${index}`)).toEqual({
      303: 2,
      429: 1,
    });
    expect(await statuses(1, '/signup', '2001:db8::2', () => 'two')).toEqual({ 429: 1 });
    expect(await statuses(1, '/signup', '2001:db8:1::1', () => 'three')).toEqual({ 303: 1 });
  });
});
