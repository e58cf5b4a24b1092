import { WorkerModule } from '../../src/app/worker.module.js';
import { AccountsService } from '../../src/modules/accounts/accounts.service.js';
import { TokensService } from '../../src/modules/auth/tokens/tokens.service.js';
import { outcomeOf } from '../support/counting.js';
import { gameHtml } from '../support/games.js';
import { registeredClient } from '../support/oauth.js';
import { asUpload, plain } from '../support/pictures.js';
import { board, openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { postRpc, toolCall } from '../support/rpc.js';
import { registerSandbox } from '../support/sandboxes.js';
import { HAT } from '../support/shops.js';
import { createVisitor, signedInVisitor } from '../support/visitor.js';

const picture = asUpload(await plain('teal').png().toBuffer());

const OPEN = { owned: false };
const OWNED = { owned: true };
const game =
  (rest = {}) =>
  ({ gameId }) => ({ gameId, ...rest });

const archived = ({ gameId, archivedId }) => ({ gameId, versionId: archivedId });
const edits = [{ oldText: 'Hello', newText: 'Bye' }];

/** For each tool: the least credential, whether it is for a Game's owner alone, and arguments that work. */
const TOOLS = {
  get_game_sdk_spec: ['read', OPEN, () => ({})],
  validate_game: ['read', OPEN, () => ({ html: gameHtml() })],
  publish_game: ['write', OPEN, () => ({ title: 'New', html: gameHtml() })],
  update_game: ['write', OWNED, game({ title: 'Changed' })],
  set_game_leaderboards: ['write', OWNED, game({ boards: [board('a')] })],
  set_game_skus: ['write', OWNED, game({ skus: [HAT] })],
  set_game_monetization: ['write', OWNED, game({ donations: false, shop: false })],
  set_game_image: ['write', OWNED, game(picture)],
  get_game: ['read', OWNED, game()],
  get_game_stats: ['write', OWNED, game()],
  get_game_reports: ['read', OWNED, game()],
  update_game_report: ['write', OWNED, ({ reportId }) => ({ reportId, status: 'resolved' })],
  publish_staged: ['write', OWNED, game()],
  discard_staged: ['write', OWNED, game()],
  set_game_access: ['write', OWNED, game({ mode: 'members' })],
  add_game_member: ['write', OWNED, game({ username: 'admin' })],
  remove_game_member: ['write', OWNED, game({ username: 'stranger' })],
  report_issue: ['write token', OPEN, () => ({ category: 'bug', title: 'T', body: 'B' })],
  create_upload: ['write', OWNED, game()],
  delete_game: ['write', OWNED, ({ gameId, slug }) => ({ gameId, confirmSlug: slug })],
  delete_game_version: ['write', OWNED, archived],
  edit_game: ['write', OWNED, ({ gameId, liveId }) => ({ gameId, baseVersionId: liveId, edits })],
  get_game_insights: ['write', OWNED, game()],
  get_game_leaderboard: ['read', OWNED, game({ boardId: 'a' })],
  get_game_source: ['write', OWNED, game()],
  get_guide: ['read', OPEN, () => ({ topic: 'files' })],
  list_game_versions: ['read', OWNED, game()],
  list_games: ['read', OPEN, () => ({})],
  playtest_game: ['write', OWNED, game()],
  release_game: ['write', OWNED, archived],
  remix_game: ['write', OWNED, game()],
  remove_leaderboard_entry: ['write', OWNED, game({ boardId: 'a', playerId: 'nobody' })],
  restore_game_version: ['write', OWNED, archived],
  run_game_rules: ['write', OWNED, game({ bot: '() => null' })],
  set_game_achievements: ['write', OWNED, game({ achievements: [{ key: 'a', name: 'A' }] })],
  set_game_editor: ['write', OWNED, game({ username: 'stranger' })],
  set_game_sharing: ['write', OWNED, game({ remix: true })],
  show_game: ['read', OWNED, game()],
};

const NEED_CLAIM = /^set_game_|_member$|^get_game_(stats|insights)$|^playtest|_rules$/;

const product = useProduct({}, [WorkerModule]);
let owner, ownerOauthWrite, credentials;

beforeAll(async () => {
  owner = await product.createCreator();
  const [stranger, admin, suspended] = [
    await product.createAccount('stranger'),
    await product.createAccount('admin', { admin: true }),
    await product.createAccount(),
  ];
  await product.app.get(AccountsService).suspend(suspended.id);
  const tokens = product.app.get(TokensService);
  const revoked = await tokens.create(owner.id, 'write', 'Revoked');
  await tokens.revoke(
    owner.id,
    (await tokens.list(owner.id)).find(({ name }) => name === 'Revoked').id,
  );
  const person = await signedInVisitor(product.url, owner);
  const app = await registeredClient(product.url);
  const confined = await registerSandbox(product.url);
  await confined.claimAs(person);
  ownerOauthWrite = (await app.connect(person)).access_token;
  credentials = {
    none: undefined,
    revoked,
    suspended: suspended.token,
    strangerRead: await product.createToken(stranger, 'read'),
    strangerWrite: stranger.token,
    adminWrite: admin.token,
    ownerRead: await product.createToken(owner, 'read'),
    ownerOauthRead: (await app.connect(person, {}, 'read')).access_token,
    ownerConfined: confined.credential,
    sandbox: (await registerSandbox(product.url)).credential,
  };
});

/** A Game with a past, a board, a member, a report and a staged change, so that every tool has something to act on. */
async function createFixture() {
  const { gameId, slug, playUrl } = await owner.publish();
  await owner.call('update_game', { gameId, html: gameHtml() });
  const { versions } = await owner.call('list_game_versions', { gameId });
  const [liveId, archivedId] = versions.map(({ versionId }) => versionId);
  await owner.call('set_game_leaderboards', { gameId, boards: [board('a')] });
  await owner.call('add_game_member', { gameId, username: 'stranger' });
  await owner.call('update_game', { gameId, title: 'Staged', stage: true });
  const guest = await openPlay(createVisitor(product.url), playUrl);
  await guest.call('reports/send', {
    category: 'bug',
    description: 'x',
    viewport: { width: 1, height: 1 },
    errors: [],
  });
  const [{ reportId }] = (await owner.call('get_game_reports', { gameId })).reports;
  return { gameId, slug, archivedId, liveId, reportId };
}

async function stateOf({ gameId }) {
  const state = [
    await owner.call('get_game', { gameId }),
    await owner.call('get_game_reports', { gameId }),
  ];
  return JSON.stringify(state, (key, value) => (key === 'testUrl' ? undefined : value));
}

test('every tool has a row', async () => {
  const { body } = await postRpc(`${product.url}/mcp?toolset=all`, owner.token, {
    method: 'tools/list',
  });
  expect(body.result.tools.map(({ name }) => name)).toEqual(Object.keys(TOOLS));
});

test.each(Object.keys(TOOLS))('%s answers each credential as it should', async (name) => {
  const [least, { owned }, argumentsFor] = TOOLS[name];
  const fixture = await createFixture();
  const before = await stateOf(fixture);
  const outcomes = {};
  for (const [who, token] of Object.entries(credentials)) {
    const answer = await product.rpc(token, toolCall(name, argumentsFor(fixture)));
    outcomes[who] =
      `${answer.body.error ? `HTTP ${answer.status}` : 'result'}: ${outcomeOf(answer)}`;
  }

  const asStranger = owned ? 'result: permission_denied' : 'result: ok';
  const asReader = (allowed) => (least === 'read' ? allowed : 'HTTP 200: permission_denied');
  expect(outcomes).toEqual({
    none: 'HTTP 401: unauthorized',
    revoked: 'HTTP 401: unauthorized',
    suspended: 'HTTP 401: unauthorized',
    strangerRead: asReader(asStranger),
    strangerWrite: asStranger,
    adminWrite: asStranger,
    ownerRead: asReader('result: ok'),
    ownerOauthRead: least === 'write' ? 'HTTP 403: permission_denied' : asReader('result: ok'),
    ownerConfined: asStranger,
    sandbox: NEED_CLAIM.test(name) ? 'result: forbidden' : asStranger,
  });
  expect(await stateOf(fixture)).toBe(before);
  // Only a caller who is let through hears that the worker has no browser, or the Game no rules.
  const allowed = ['playtest_game', 'run_game_rules'].includes(name) ? 'validation_error' : 'ok';
  expect(outcomeOf(await product.rpc(owner.token, toolCall(name, argumentsFor(fixture))))).toBe(
    allowed,
  );
  const byApp = await product.rpc(
    ownerOauthWrite,
    toolCall(name, argumentsFor(await createFixture())),
  );
  expect(outcomeOf(byApp)).toBe(least === 'write token' ? 'permission_denied' : allowed);
});
