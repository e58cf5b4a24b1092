import { ToolRegistry } from '../../src/mcp/tools/tool-registry.js';
import { ConnectionsService } from '../../src/modules/auth/oauth/connections.service.js';
import { RecordsService } from '../../src/modules/auth/oauth/records.service.js';
import { AccountsService } from '../../src/modules/accounts/accounts.service.js';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/platform/clock.js';
import { atOnce, outcomeOf, tally } from '../support/counting.js';
import { gameHtml } from '../support/games.js';
import {
  CALLBACK,
  oauthClient,
  postJson,
  registerClient,
  registeredClient,
} from '../support/oauth.js';
import { useProduct } from '../support/product.js';
import { toolCall } from '../support/rpc.js';
import { createVisitor, signedInVisitor } from '../support/visitor.js';

const product = useProduct();
let account, person, client;

beforeEach(async () => {
  account = await product.createAccount();
  person = await signedInVisitor(product.url, account);
  client = await registeredClient(product.url);
});

const ping = async (token) => outcomeOf(await product.rpc(token, { method: 'ping' }));
const publish = (token) =>
  product.rpc(token, toolCall('publish_game', { title: 'T', html: gameHtml() }));
const errorOf = ({ status, body }) => `${status} ${body.error}`;

describe('consent', () => {
  test('the client comes back with its state, the issuer and a code that buys both scopes', async () => {
    const { searchParams: params, origin, pathname } = await client.authorize(person);
    expect(origin + pathname).toBe(CALLBACK);
    expect([params.get('state'), params.get('iss')]).toEqual(['kept', product.url]);
    const { body } = await client.exchange(params.get('code'));
    expect(body).toMatchObject({ token_type: 'Bearer', scope: 'mcp:read mcp:write' });
    expect(outcomeOf(await publish(body.access_token))).toBe('ok');
  });

  test('a person may grant reading only, and a write then gets a challenge', async () => {
    const granted = await client.connect(person, {}, 'read');
    const { body } = await client.refresh(granted.refresh_token, { scope: 'mcp:read mcp:write' });
    expect([granted.scope, body.scope]).toEqual(['mcp:read', 'mcp:read']);
    const refusal = await publish(body.access_token);
    expect([refusal.status, outcomeOf(refusal)]).toEqual([403, 'permission_denied']);
    expect(refusal.headers.get('www-authenticate')).toContain('error="insufficient_scope"');
  });

  test('an app that asked to read cannot be given more', async () => {
    expect((await client.connect(person, { scope: 'mcp:read' }, 'write')).scope).toBe('mcp:read');
  });

  test('a refusal reaches the client, with no code', async () => {
    const { searchParams } = await client.authorize(person, {}, 'deny');
    expect([searchParams.get('error'), searchParams.get('code')]).toEqual(['access_denied', null]);
  });

  test('a form that is posted again replaces its answer, and makes one connection', async () => {
    const { location } = await client.begin(person);
    await atOnce(3, () => person.post(location, { answer: 'write' }));
    const resumed = await person.get((await person.post(location, { answer: 'read' })).location);
    const { body } = await client.exchange(new URL(resumed.location).searchParams.get('code'));
    expect(body.scope).toBe('mcp:read');
    expect(await product.app.get(ConnectionsService).list(account.id)).toHaveLength(1);
  });

  test('it is asked for every time, and never skipped', async () => {
    await client.connect(person);
    expect((await client.begin(person)).location).toMatch(/^\/oauth\/consent\//);
    const { searchParams } = await client.authorize(person, { prompt: 'none' });
    expect([searchParams.get('error'), searchParams.get('code')]).toEqual(['login_required', null]);
  });

  test("the page shows the redirect's host, and the app's name as text", async () => {
    const redirect = 'https://app.example/back';
    const app = await registeredClient(product.url, {
      client_name: '<img src=x>\0',
      redirect_uris: [redirect],
    });
    const { text } = await person.get(
      (await app.begin(person, { redirect_uri: redirect })).location,
    );
    expect(text).toContain('<strong>app.example</strong>');
    expect(text).toContain('&lt;img src=x>');
  });

  test('it and the Agents page say what each tool allows, and reading is promised no more', async () => {
    const wordsFor = {
      'see all your Games': 'get_game list_games show_game',
      'lists of versions': 'list_game_versions',
      'read their leaderboards': 'get_game_leaderboard get_game_reports',
      'create, change, publish': `create_upload publish_game update_game edit_game set_game_image publish_staged
        discard_staged restore_game_version release_game remix_game`,
      'delete your Games for good': 'delete_game',
      'delete old versions, leaderboards, achievements and single scores':
        'delete_game_version set_game_leaderboards set_game_achievements remove_leaderboard_entry',
      'set their prices': 'set_game_skus set_game_monetization',
      'who may play, embed and remix':
        'set_game_access add_game_member remove_game_member set_game_sharing',
      'invite other people': 'set_game_editor',
      'code and statistics, and test':
        'get_game_source get_game_stats get_game_insights playtest_game run_game_rules',
      'answer your players': 'update_game_report',
    };
    const aboutNoGame = ['get_game_sdk_spec', 'get_guide', 'validate_game', 'report_issue'];
    const consentFor = async (scope) =>
      (await person.get((await client.begin(person, { scope })).location)).text;
    const pages = [
      await consentFor('mcp:read'),
      await consentFor('mcp:write'),
      (await person.get('/app/mcp')).text,
    ];
    const registry = product.app.get(ToolRegistry);
    for (const { name } of registry.list('all')) {
      if (aboutNoGame.includes(name)) continue;
      const words = Object.keys(wordsFor).find((key) => wordsFor[key].split(/\s+/).includes(name));
      const onlyReads = registry.find(name).definition.access === 'read';
      const shown = words && pages.map((text) => text.includes(words));
      expect([name, shown]).toEqual([name, [onlyReads, true, true]]);
    }
  });

  test("a request begun in a stranger's browser cannot be approved", async () => {
    const { location } = await client.begin(createVisitor(product.url));
    expect((await person.post(location, { answer: 'write' })).status).toBe(404);
  });

  test('another site cannot submit the form', async () => {
    const { location } = await client.begin(person);
    const forged = await person.post(
      location,
      { answer: 'write' },
      { origin: 'https://evil.test' },
    );
    expect(forged.status).toBe(403);
  });
});

describe('refusals', () => {
  test.each([
    ['a wrong verifier', { code_verifier: 'x'.repeat(43) }, '400 invalid_grant'],
    ['no verifier', { code_verifier: undefined }, '400 invalid_grant'],
    ['a changed redirect', { redirect_uri: `${CALLBACK}2` }, '400 invalid_grant'],
    ['another resource', { resource: 'https://other.example/mcp' }, '400 invalid_target'],
  ])('%s buys no token', async (_what, fields, expected) => {
    expect(errorOf(await client.exchange(await client.code(person), fields))).toBe(expected);
  });

  test.each([
    [{ code_challenge: undefined, code_challenge_method: undefined }, 'invalid_request'],
    [{ code_challenge_method: 'plain' }, 'invalid_request'],
    [{ resource: 'https://other.example/mcp' }, 'invalid_target'],
  ])('authorization with %j gives %s', async (params, expected) => {
    expect((await client.authorize(person, params)).searchParams.get('error')).toBe(expected);
  });

  test('the browser is never sent to a redirect that was not registered', async () => {
    const { status, location, text } = await client.begin(person, {
      redirect_uri: 'https://evil.test/callback',
    });
    expect([status, location]).toEqual([400, null]);
    expect(text).toContain('redirect_uri');
  });

  test.each(['?client_id=x', '/x'])(
    'HEAD /oauth/authorize%s is refused as a GET is',
    async (rest) => {
      expect(
        (await fetch(`${product.url}/oauth/authorize${rest}`, { method: 'HEAD' })).status,
      ).toBe(400);
    },
  );

  test.each(['token', 'revoke'])(
    'half a surrogate pair names no client at /oauth/%s',
    async (path) => {
      const body = { client_id: '\ud800', grant_type: 'refresh_token', token: 'x' };
      expect(errorOf(await postJson(`${product.url}/oauth/${path}`, body))).toBe(
        '401 invalid_client',
      );
    },
  );

  test.each(['token', 'register', 'revoke'])(
    'a malformed body at /oauth/%s gets an OAuth error',
    async (path) => {
      const response = await fetch(`${product.url}/oauth/${path}`, { method: 'POST', body: '{' });
      expect([response.status, await response.json()]).toEqual([
        400,
        { error: 'invalid_request', error_description: expect.stringContaining('not JSON') },
      ]);
    },
  );

  test("another client's code buys nothing", async () => {
    const other = await registeredClient(product.url);
    const stolen = await client.exchange(await client.code(person), { client_id: other.id });
    expect(errorOf(stolen)).toBe('400 invalid_grant');
  });

  test('a reused code is refused, and ends what it bought', async () => {
    const code = await client.code(person);
    const { body } = await client.exchange(code);
    expect(errorOf(await client.exchange(code))).toBe('400 invalid_grant');
    expect(await ping(body.access_token)).toBe('unauthorized');
  });

  test('of ten exchanges of one code at once, at most one works', async () => {
    const code = await client.code(person);
    const statuses = tally(await atOnce(10, async () => (await client.exchange(code)).status));
    expect([{ 200: 1, 400: 9 }, { 400: 10 }]).toContainEqual(statuses);
  });

  test('a token issued for another resource does not open this one', async () => {
    const { access_token: token } = await client.connect(person);
    await product.sql(`UPDATE oauth_records SET payload = replace(payload, $1, $2)`, [
      `${product.url}/mcp`,
      'https://other.example/mcp',
    ]);
    expect(await ping(token)).toBe('unauthorized');
  });

  test('only an access token, and only in the header, is a credential', async () => {
    const tokens = await client.connect(person);
    expect(await ping(tokens.refresh_token)).toBe('unauthorized');
    expect(await ping(await client.code(person))).toBe('unauthorized');
    const url = `${product.url}/mcp?access_token=${tokens.access_token}`;
    expect((await fetch(url, { method: 'POST', body: '{}' })).status).toBe(401);
  });

  test('a suspended account can neither call nor refresh', async () => {
    const tokens = await client.connect(person);
    await product.app.get(AccountsService).suspend(account.id);
    expect(await ping(tokens.access_token)).toBe('unauthorized');
    expect(errorOf(await client.refresh(tokens.refresh_token))).toBe('400 invalid_grant');
  });
});

describe('revocation', () => {
  test('by the client ends the connection, and by another client does nothing', async () => {
    const tokens = await client.connect(person);
    await (await registeredClient(product.url)).revoke(tokens.refresh_token);
    expect(await ping(tokens.access_token)).toBe('ok');
    expect((await client.revoke(tokens.refresh_token)).status).toBe(200);
    expect(await ping(tokens.access_token)).toBe('unauthorized');
    expect((await person.get('/app/mcp')).text).not.toContain('Test App');
  });

  test("on the Agents page is the owner's alone, and ends tokens and test links", async () => {
    const tokens = await client.connect(person);
    const { testUrl } = (await publish(tokens.access_token)).body.result.structuredContent;
    const [path] = /\/app\/mcp\/[\w-]+\/disconnect/.exec((await person.get('/app/mcp')).text);
    const state = async () => [await ping(tokens.access_token), (await fetch(testUrl)).status];

    await (await signedInVisitor(product.url, await product.createAccount())).post(path);
    expect(await state()).toEqual(['ok', 200]);
    await person.post(path);
    expect(await state()).toEqual(['unauthorized', 404]);
    expect(errorOf(await client.refresh(tokens.refresh_token))).toBe('400 invalid_grant');
  });
});

test('no code, token or client secret is stored as it is', async () => {
  const { body: registered } = await registerClient(product.url, {
    token_endpoint_auth_method: 'client_secret_post',
  });
  const app = oauthClient(product.url, registered.client_id);
  const code = await app.code(person);
  expect(errorOf(await app.exchange(code, { client_secret: 'wrong' }))).toBe('401 invalid_client');
  const { body } = await app.exchange(code, { client_secret: registered.client_secret });
  const stored = JSON.stringify(await product.sql('TABLE oauth_records'));
  for (const secret of [code, body.access_token, body.refresh_token, registered.client_secret]) {
    expect(secret.length).toBeGreaterThan(20);
    expect(stored).not.toContain(secret);
  }
});

describe('as time passes', () => {
  test('two refreshes at once both work', async () => {
    const { refresh_token: token } = await client.connect(person);
    product.clock.freeze();
    const answers = await atOnce(2, () => client.refresh(token));
    expect(await atOnce(2, (index) => ping(answers[index].body.access_token))).toEqual([
      'ok',
      'ok',
    ]);
  });

  test('a stolen refresh token, used after the grace, ends the connection for both', async () => {
    const { refresh_token: stolen } = await client.connect(person);
    const { body: rotated } = await client.refresh(stolen);
    expect(rotated.refresh_token).not.toBe(stolen);
    product.clock.advance(11 * SECOND);
    expect(errorOf(await client.refresh(stolen))).toBe('400 invalid_grant');
    expect(errorOf(await client.refresh(rotated.refresh_token))).toBe('400 invalid_grant');
    expect(await ping(rotated.access_token)).toBe('unauthorized');
  });

  test('a code lasts five minutes, an access token an hour, and a refresh token 90 days', async () => {
    const [code, tokens] = [await client.code(person), await client.connect(person)];
    product.clock.advance(5 * MINUTE);
    expect(errorOf(await client.exchange(code))).toBe('400 invalid_grant');
    product.clock.advance(HOUR);
    expect(await ping(tokens.access_token)).toBe('unauthorized');
    product.clock.advance(89 * DAY);
    const { body } = await client.refresh(tokens.refresh_token);
    expect(await ping(body.access_token)).toBe('ok');
    product.clock.advance(90 * DAY);
    expect(errorOf(await client.refresh(body.refresh_token))).toBe('400 invalid_grant');
  });

  test('the scheduled jobs leave a live connection, and of a lapsed one only its client', async () => {
    const sweep = async (span) => {
      product.clock.advance(span);
      await product.app.get(RecordsService).deleteExpired();
      await product.app.get(ConnectionsService).deleteExpired();
      const kinds = await product.sql('SELECT DISTINCT kind FROM oauth_records ORDER BY 1');
      return kinds.map(({ kind }) => kind);
    };
    await client.connect(person);
    const unused = await registeredClient(product.url);
    expect(await sweep(8 * DAY)).toEqual(['Client', 'Grant', 'RefreshToken']);
    expect(await sweep(90 * DAY)).toEqual(['Client']);
    expect([(await client.begin(person)).status, (await unused.begin(person)).status]).toEqual([
      303, 400,
    ]);
  });
});
