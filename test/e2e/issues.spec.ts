import { randomUUID } from 'node:crypto';
import { HOUR } from '../../src/platform/clock.js';
import { atOnce, outcomeOf, tally } from '../support/counting.js';
import { useProduct } from '../support/product.js';
import { toolCall } from '../support/rpc.js';

const ISSUE = { category: 'bug', title: 'It broke', body: 'Like so.' };

const product = useProduct({ LIMIT_ISSUES_PER_HOUR: '' });
let creator;
beforeEach(async () => {
  creator = await product.createCreator();
});

async function fileAndRead(args) {
  const { bug_report_id } = await creator.call('report_issue', { ...ISSUE, ...args });
  return (await product.sql('SELECT * FROM issues WHERE id = $1', [bug_report_id]))[0];
}

const nested = (levels) => (levels === 1 ? {} : { in: nested(levels - 1) });

test('an issue is stored with its secrets redacted everywhere, and the rest intact', async () => {
  const { testUrl, playUrl } = await creator.publish();
  const context = { steps: [{ open: testUrl, password: 'hunter2', odd: 'a\0b\ud800' }] };
  const stored = await fileAndRead({
    title: `Token ${creator.token} fails`,
    body: `I sent Authorization: Bearer ${creator.token}`,
    severity: 'high',
    bucket: 'old\0',
    artifact_id: randomUUID(),
    context,
  });
  expect(stored).toMatchObject({
    account_id: creator.id,
    severity: 'high',
    title: 'Token [redacted] fails',
    body: 'I sent Authorization: [redacted]',
  });
  expect(JSON.parse(stored.context)).toEqual({
    steps: [{ open: `${playUrl}?test=[redacted]`, password: '[redacted]', odd: 'a\0b\ud800' }],
  });
});

test('a Game is linked only if the caller can see it', async () => {
  const other = await product.createCreator();
  const [own, open, draft, closed] = [
    await creator.publish({ publish: false }),
    await other.publish(),
    await other.publish({ publish: false }),
    await other.publish(),
  ];
  await other.call('set_game_access', { gameId: closed.gameId, mode: 'members' });
  const linked = [];
  for (const { gameId } of [own, open, draft, closed, { gameId: randomUUID() }]) {
    linked.push((await fileAndRead({ game_id: gameId })).game_id);
  }
  expect(linked).toEqual([own.gameId, open.gameId, null, null, null]);
});

test('context is held to 64 KiB and 32 levels', async () => {
  const ofBytes = (bytes) => ({ a: 'x'.repeat(bytes - '{"a":""}'.length) });
  const outcome = async (context) =>
    outcomeOf(await product.rpc(creator.token, toolCall('report_issue', { ...ISSUE, context })));
  expect([await outcome(ofBytes(65_536)), await outcome(ofBytes(65_537))]).toEqual([
    'ok',
    'bad_request',
  ]);
  expect([await outcome(nested(32)), await outcome(nested(33))]).toEqual(['ok', 'bad_request']);
  expect(await outcome(`{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`)).toBe('bad_request');
});

test('each token files 20 an hour', async () => {
  product.clock.freeze();
  const file = async (token, count) =>
    tally(
      (await atOnce(count, () => product.rpc(token, toolCall('report_issue', ISSUE)))).map(
        outcomeOf,
      ),
    );
  await creator.refused('report_issue', { ...ISSUE, context: nested(40) });
  expect(await file(creator.token, 23)).toEqual({ ok: 20, rate_limited: 3 });
  expect(await creator.refused('report_issue', ISSUE)).toMatchObject({
    retry_after_seconds: 3600,
    limit: 20,
  });
  expect(await file(await product.createToken(creator), 1)).toEqual({ ok: 1 });
  product.clock.advance(HOUR);
  expect(await file(creator.token, 1)).toEqual({ ok: 1 });
});
