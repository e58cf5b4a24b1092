import { atOnce, outcomeOf, tally } from '../support/counting.js';
import { createMigratedDatabase, onRealPostgres } from '../support/databases.js';
import { gameHtml } from '../support/games.js';
import { openPlay } from '../support/players.js';
import { command, RAISED_LIMITS, startRole } from '../support/processes.js';
import { sit } from '../support/rooms.js';
import { postRpc, toolCall } from '../support/rpc.js';
import { signUp } from '../support/sign-up.js';
import { createVisitor } from '../support/visitor.js';
import { until } from '../support/waiting.js';

// The embedded database runs one transaction at a time, so only TEST_DATABASE_URL proves these.

function useTwoProcesses(limits) {
  const servers = [];
  let database;
  beforeAll(async () => {
    database = await createMigratedDatabase();
    const env = { ...database.env, ...RAISED_LIMITS, ...limits };
    const start = async () => servers.push(await startRole('api', env));
    const first = start();
    // The process that holds an embedded database must be the last to stop.
    if (!onRealPostgres) await first;
    await Promise.all([first, start()]);
  });
  afterAll(async () => {
    for (const server of servers.reverse()) await server.stop();
    await database.drop();
  });

  let people = 0;
  return {
    urlOf: (index) => servers[index % 2].url,
    command: (...args) => command(args, database.env),
    /** Alternates between the processes. */
    send: async (count, request) =>
      tally(
        await atOnce(count, async (index) =>
          outcomeOf(await postRpc(`${servers[index % 2].url}/mcp`, ...request(index))),
        ),
      ),
    async signUp() {
      const person = await signUp(servers[0].url, `person-${++people}`);
      const { visitor } = person;
      const revoke = async () =>
        visitor.post(/\/app\/mcp\/[\w-]+\/revoke/.exec((await visitor.get('/app/mcp')).text)[0]);
      return { ...person, revoke };
    },
  };
}

const publish = (args = {}) =>
  toolCall('publish_game', { title: 'Race', html: gameHtml(), ...args });

describe('with the default write budget', () => {
  const site = useTwoProcesses({ LIMIT_HTML_WRITES_PER_HOUR: '', LIMIT_STORAGE_BYTES: '50000' });

  test('40 concurrent HTML writes give exactly 30 successes', async () => {
    const { token } = await site.signUp();
    expect(await site.send(40, () => [token, publish()])).toEqual({ ok: 30, rate_limited: 10 });
  });

  test('10 concurrent claims of one slug, by different accounts, give exactly one', async () => {
    const people = await atOnce(10, () => site.signUp());
    expect(
      await site.send(10, (index) => [people[index].token, publish({ slug: 'wanted' })]),
    ).toEqual({ ok: 1, page_exists: 9 });
  });

  test('concurrent writes fill the storage quota exactly', async () => {
    const { token } = await site.signUp();
    const html = gameHtml().padEnd(10_000);
    expect(await site.send(12, () => [token, publish({ html })])).toEqual({
      ok: 5,
      storage_limit_exceeded: 7,
    });
  });

  test('20 concurrent joins to a room for 4 seat exactly 4, who hear each other in order', async () => {
    const { token } = await site.signUp();
    await site.send(1, () => [token, publish({ slug: 'for-four', maxPlayers: 4, publish: true })]);
    const plays = await atOnce(21, (index) =>
      openPlay(createVisitor(site.urlOf(index)), '/play/for-four'),
    );
    const opener = await sit(
      site.urlOf(0),
      (await plays[20].call('rooms/enter', { how: 'create' })).seatKey,
    );
    const answers = await atOnce(20, (index) =>
      plays[index].call('rooms/enter', { how: 'join', code: opener.code }),
    );
    const keys = answers.flatMap(({ seatKey }) => seatKey ?? []);
    expect(keys).toHaveLength(3);

    const others = await atOnce(3, (index) => sit(site.urlOf(index + 1), keys[index]));
    await opener.sees(true, true, true, true);
    // Escaped twice, every other one is too large for a notification.
    const sent = Array.from({ length: 40 }, (_, index) =>
      JSON.stringify(`${index}`.padEnd(index % 2 ? 2040 : 0, '"')),
    );
    for (const json of sent) opener.send(json);
    await opener.setState([['large', JSON.stringify('x'.repeat(20_000))]]);
    for (const seat of others) {
      await until(() => seat.messages.length === 40 && seat.patches.length === 1);
      expect(seat.messages.map(({ json }) => json)).toEqual(sent);
    }
  });

  test('revocation and suspension hold on the next request in both', async () => {
    const [revoked, suspended] = [await site.signUp(), await site.signUp()];
    const pings = ({ token }) => site.send(2, () => [token, { method: 'ping' }]);
    expect([await pings(revoked), await pings(suspended)]).toEqual([{ ok: 2 }, { ok: 2 }]);
    await revoked.revoke();
    await site.command('user', 'suspend', suspended.username);
    expect([await pings(revoked), await pings(suspended)]).toEqual([
      { unauthorized: 2 },
      { unauthorized: 2 },
    ]);
  });
});

describe('with the default account and invalid-credential limits', () => {
  const site = useTwoProcesses({
    LIMIT_ACCOUNT_PER_MINUTE: '',
    LIMIT_INVALID_CREDENTIAL_PER_MINUTE: '',
  });

  test('the two processes share one count', async () => {
    const { token } = await site.signUp();
    expect(await site.send(350, () => [token, { method: 'ping' }])).toEqual({
      ok: 300,
      rate_limited: 50,
    });
    expect(await site.send(80, () => ['wrong', { method: 'ping' }])).toEqual({
      unauthorized: 60,
      rate_limited: 20,
    });
  });
});

describe('with a bucket that refills slowly', () => {
  const site = useTwoProcesses({ LIMIT_CREDENTIAL_PER_MINUTE: '1', LIMIT_CREDENTIAL_BURST: '99' });

  test('the two processes share one bucket', async () => {
    const { token } = await site.signUp();
    expect(await site.send(150, () => [token, { method: 'ping' }])).toEqual({
      ok: 100,
      rate_limited: 50,
    });
  });
});
