import { SandboxesService } from '../../src/modules/sandboxes/sandboxes.service.js';
import { DAY, HOUR, MINUTE } from '../../src/platform/clock.js';
import { atOnce, outcomeOf, tally } from '../support/counting.js';
import { gameHtml } from '../support/games.js';
import { connectAgent } from '../support/mcp-clients.js';
import { postJson } from '../support/oauth.js';
import { plain } from '../support/pictures.js';
import { openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { toolCall } from '../support/rpc.js';
import { registerSandbox } from '../support/sandboxes.js';
import { createVisitor, signedInVisitor } from '../support/visitor.js';

const DRAFT = { title: 'Draft', html: gameHtml() };

async function startSandbox({ url }) {
  const sandbox = await registerSandbox(url);
  return { ...sandbox, ...(await connectAgent(url, sandbox.credential)) };
}

const outcomesOf = async (product, { credential }, count, call) =>
  tally(await atOnce(count, async () => outcomeOf(await product.rpc(credential, call))));

describe('before the claim', () => {
  const product = useProduct({ LIMIT_SANDBOX_WRITES_PER_MINUTE: '' });
  let agent;
  beforeEach(async () => {
    agent = await startSandbox(product);
  });

  test('a draft plays through its test link alone, and takes no snapshot', async () => {
    const { playUrl, testUrl } = await agent.call('publish_game', DRAFT);
    expect((await fetch(playUrl)).status).toBe(404);
    const tester = await openPlay(createVisitor(product.url), testUrl);
    const imageBase64 = (await plain('teal').png().toBuffer()).toString('base64');
    expect((await tester.attempt('snapshot', { imageBase64 })).status).toBe(403);
  });

  test('anything but a draft is forbidden, with the claim URL', async () => {
    const { gameId } = await agent.call('publish_game', DRAFT);
    for (const [tool, args] of [
      ['publish_game', { ...DRAFT, publish: true }],
      ['update_game', { gameId, publish: true }],
      ['update_game', { gameId, status: 'unlisted' }],
    ]) {
      const { code, claim_url: url, message } = await agent.refused(tool, args);
      expect([code, url]).toEqual(['forbidden', agent.claim_url]);
      expect(message).toContain(url);
    }
  });

  test('of ten drafts at once, three are kept', async () => {
    expect(await outcomesOf(product, agent, 10, toolCall('publish_game', DRAFT))).toEqual({
      ok: 3,
      validation_error: 7,
    });
  });

  test('it stores 25 versions', async () => {
    const { gameId } = await agent.call('publish_game', DRAFT);
    const update = toolCall('update_game', { gameId, html: DRAFT.html });
    expect(await outcomesOf(product, agent, 27, update)).toEqual({ ok: 24, validation_error: 3 });
  });

  test('it stores 10 MiB', async () => {
    const html = gameHtml().padEnd(2 * 1024 * 1024);
    const { gameId } = await agent.call('publish_game', { ...DRAFT, html });
    for (let more = 0; more < 4; more++) await agent.call('update_game', { gameId, html });
    const { message } = await agent.refused('update_game', { gameId, html: DRAFT.html });
    expect(message).toContain('10 MiB');
  });

  test('it makes 60 writes a minute, and reads go on', async () => {
    const { gameId } = await agent.call('publish_game', DRAFT);
    const [write, read] = ['discard_staged', 'get_game'].map((tool) => toolCall(tool, { gameId }));
    expect(await outcomesOf(product, agent, 70, write)).toEqual({
      not_found: 59,
      rate_limited: 11,
    });
    expect(await outcomesOf(product, agent, 1, read)).toEqual({ ok: 1 });
  });

  test.each([[{}], [{ type: 'email' }]])('registration with %j says what to send', async (body) => {
    const answer = await postJson(`${product.url}/agent/auth`, body);
    expect([answer.status, answer.body.message]).toEqual([
      422,
      expect.stringContaining('anonymous'),
    ]);
  });

  test.each(['', '/claim'])(
    'JSON sent as a form to /agent/auth%s is told the header',
    async (path) => {
      const response = await fetch(`${product.url}/agent/auth${path}`, {
        method: 'POST',
        headers: { 'content-type': 'application/x-www-form-urlencoded' },
        body: JSON.stringify({ type: 'anonymous', claim_token: agent.claim_token }),
      });
      expect((await response.json()).message).toContain('Content-Type: application/json');
    },
  );
});

describe('the claim', () => {
  const product = useProduct({ LIMIT_STORAGE_BYTES: '2000' });
  let agent, draft, creator, person;
  beforeEach(async () => {
    agent = await startSandbox(product);
    draft = await agent.call('publish_game', { ...DRAFT, title: '<b>Draft' });
    creator = await product.createCreator();
    person = await signedInVisitor(product.url, creator);
  });
  const review = (code) => person.post('/agent/auth/claim/review', { code });

  test('shows the Games first, however the code is typed', async () => {
    const code = await agent.code();
    for (const typed of [code, ` ${code.toLowerCase().replace('-', ' ')}\n`]) {
      expect((await review(typed)).text).toContain('&lt;b>Draft');
    }
    expect((await agent.poll()).body.status).toBe('pending');
  });

  test('moves the Games, and the token lasts and reaches only its own', async () => {
    const theirs = await creator.publish();
    await agent.claimAs(person);
    expect((await agent.poll()).body.status).toBe('claimed');
    expect((await person.get('/app/mcp')).text).toContain(`…${agent.credential.slice(-4)}`);
    product.clock.advance(8 * DAY);
    await product.app.get(SandboxesService).deleteExpired();

    await agent.call('update_game', { gameId: draft.gameId, publish: true });
    expect((await creator.call('get_game', { gameId: draft.gameId })).status).toBe('published');
    const later = await agent.call('publish_game', DRAFT);
    await agent.call('get_game_stats', { gameId: later.gameId });
    const { code } = await agent.refused('get_game', { gameId: theirs.gameId });
    expect(code).toBe('permission_denied');
  });

  test('moves the agent’s issues', async () => {
    await agent.call('report_issue', { title: 'Odd', body: 'Very odd', category: 'other' });
    await agent.claimAs(person);
    expect(await product.sql('SELECT account_id FROM issues')).toEqual([
      { account_id: creator.id },
    ]);
  });

  test('made in the last hour is still told to the agent after it', async () => {
    product.clock.advance(7 * DAY - HOUR);
    await agent.claimAs(person);
    product.clock.advance(DAY);
    await product.app.get(SandboxesService).deleteExpired();
    expect((await agent.poll()).body.status).toBe('claimed');
  });

  test('may let the token reach every Game', async () => {
    const { gameId } = await creator.publish();
    await agent.claimAs(person, { reachesAll: 'on' });
    expect((await agent.call('get_game', { gameId })).gameId).toBe(gameId);
  });

  test('works for an account that is full, which then cannot write', async () => {
    await creator.publish({ html: gameHtml().padEnd(2000) });
    expect((await agent.claimAs(person)).status).toBe(200);
    expect((await agent.refused('publish_game', DRAFT)).code).toBe('storage_limit_exceeded');
  });

  test('happens once, when six people try at once', async () => {
    const code = await agent.code();
    const accounts = await atOnce(6, () => product.createAccount());
    const people = await atOnce(6, (index) => signedInVisitor(product.url, accounts[index]));
    const statuses = await atOnce(
      6,
      async (index) => (await people[index].post('/agent/auth/claim/confirm', { code })).status,
    );
    expect(tally(statuses)).toEqual({ 200: 1, 404: 5 });
    const [game] = await product.sql('SELECT owner_id FROM games WHERE id = $1', [draft.gameId]);
    expect(game.owner_id).toBe(accounts[statuses.indexOf(200)].id);
  });

  test('loses no draft that is written while it happens', async () => {
    const code = await agent.code();
    const [written] = await Promise.all([
      atOnce(2, () => agent.attempt('publish_game', DRAFT)),
      person.post('/agent/auth/claim/confirm', { code }),
    ]);
    const games = await product.sql('SELECT FROM games WHERE owner_id = $1', [creator.id]);
    expect(games).toHaveLength(1 + written.filter(({ isError }) => !isError).length);
  });

  test('takes a code for ten minutes, after which the agent gets another', async () => {
    const code = await agent.code();
    expect(await agent.code()).toBe(code);
    product.clock.advance(10 * MINUTE);
    expect((await review(code)).status).toBe(404);
    const next = await agent.code();
    expect([(await review(code)).status, (await review(next)).status]).toEqual([404, 200]);
  });

  test('stores neither the code nor the claim token', async () => {
    const code = await agent.code();
    const stored = JSON.stringify(await product.sql('TABLE sandboxes'));
    for (const secret of [code, code.replace('-', ''), agent.claim_token.slice(-20)]) {
      expect(stored).not.toContain(secret);
    }
  });

  test('cannot come after seven days, when everything is deleted', async () => {
    const remains = async () => {
      await product.app.get(SandboxesService).deleteExpired();
      const rows = await product.sql(
        `SELECT id FROM games WHERE owner_id = $1 UNION ALL SELECT id FROM sandboxes WHERE id = $1
         UNION ALL SELECT id FROM mcp_tokens WHERE account_id = $1`,
        [agent.registration_id],
      );
      return rows.length;
    };
    product.clock.advance(7 * DAY - HOUR);
    expect(await remains()).toBe(3);
    product.clock.advance(HOUR);
    expect((await product.rpc(agent.credential, { method: 'ping' })).status).toBe(401);
    expect((await agent.poll()).status).toBe(404);
    expect(await remains()).toBe(0);
  });
});

describe('with the default limits on registering and guessing', () => {
  const product = useProduct({ LIMIT_SANDBOXES_PER_HOUR: '', LIMIT_CLAIM_CODES_PER_HOUR: '' });

  test('after twenty guesses even the right code is refused', async () => {
    const code = await (await registerSandbox(product.url)).code();
    const person = await signedInVisitor(product.url, await product.createAccount());
    const guess = async (path, typed) =>
      (await person.post(`/agent/auth/claim/${path}`, { code: typed })).status;
    const guesses = await atOnce(25, (index) =>
      guess(index % 2 ? 'review' : 'confirm', 'BBBB-BBBB'),
    );
    expect(tally(guesses)).toEqual({ 404: 20, 429: 5 });
    expect(await guess('confirm', code)).toBe(429);
  });

  test('one address registers ten an hour, and a refused body is not one', async () => {
    product.clock.advance(HOUR);
    await postJson(`${product.url}/agent/auth`, {});
    const answers = await atOnce(12, () =>
      postJson(`${product.url}/agent/auth`, { type: 'anonymous' }),
    );
    expect(tally(answers.map(({ status }) => status))).toEqual({ 200: 10, 429: 2 });
  });
});

describe('with sandboxes turned off', () => {
  const product = useProduct({ ANONYMOUS_SANDBOXES: 'false' });

  test('registration names the other ways in, and the metadata offers none', async () => {
    const { status, body } = await postJson(`${product.url}/agent/auth`, { type: 'anonymous' });
    expect([status, body.message]).toEqual([403, expect.stringContaining('/app/mcp')]);
    const response = await fetch(`${product.url}/.well-known/oauth-authorization-server`);
    expect((await response.json()).agent_auth.identity_types_supported).toEqual([]);
  });
});
