import { AccountsService } from '../../src/modules/accounts/accounts.service.js';
import { EditorsService } from '../../src/modules/editors/editors.service.js';
import { DAY } from '../../src/platform/clock.js';
import { gameHtml } from '../support/games.js';
import { openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { toolCall } from '../support/rpc.js';
import { registerSandbox } from '../support/sandboxes.js';
import { addEditor, createMaker } from '../support/site.js';
import { createVisitor, PASSWORD } from '../support/visitor.js';

const product = useProduct({ LIMIT_EDITORS_PER_GAME: '2', LIMIT_STORAGE_BYTES: '50000' });
let owner, mate, gameId;

beforeEach(async () => {
  [owner, mate] = [await createMaker(product), await createMaker(product)];
  ({ gameId } = await owner.publish({ publish: false }));
});

const invite = (username = mate.username, args = {}) =>
  owner.call('set_game_editor', { gameId, username, ...args });
const answer = (verdict) => mate.web.post(`/app/invitations/${gameId}/${verdict}`);
const mayRead = async () => !(await mate.attempt('get_game', { gameId })).isError;

test('an invitation gives nothing until it is accepted, and repeating either step changes nothing', async () => {
  expect(await invite(` @${mate.username.toUpperCase()} `)).toEqual({
    gameId,
    editors: [{ username: mate.username, status: 'invited' }],
    acceptUrl: `${product.url}/app`,
  });
  expect((await mate.refused('get_game', { gameId })).message).toContain('first accept');
  expect((await mate.call('list_games')).games).toEqual([]);

  for (const verdict of ['accept', 'accept', 'decline'])
    expect((await answer(verdict)).status).toBe(303);
  expect(await invite()).toEqual({
    gameId,
    editors: [{ username: mate.username, status: 'editor' }],
  });
  expect((await mate.call('list_games')).games).toMatchObject([{ gameId, isEditor: true }]);
  expect(await mate.call('get_game', { gameId })).toMatchObject({ isEditor: true });
  expect(await owner.call('get_game', { gameId })).not.toHaveProperty('isEditor');
});

test("an editor's releases are logged under their name, and use the owner's budget", async () => {
  await addEditor(owner, gameId, mate);
  const { staged } = await mate.call('update_game', { gameId, html: gameHtml('2'), stage: true });
  await mate.call('release_game', { gameId, versionId: staged.versionId });
  const { releases } = await owner.call('list_game_versions', { gameId });
  expect(releases.map(({ kind, by }) => [kind, by.username])).toEqual([
    ['release', mate.username],
    ['create', owner.username],
  ]);
  const used = async (who) => (await who.call('list_games')).writesThisHour.used;
  expect([await used(owner), await used(mate)]).toEqual([2, 0]);
  expect((await mate.refused('set_game_skus', { gameId, skus: [] })).message).toContain(
    'Only its owner sells',
  );
});

test("an editor's write makes no room among the owner's other Games", async () => {
  await addEditor(owner, gameId, mate);
  const other = await owner.publish();
  const large = gameHtml().padEnd(30_000);
  for (const html of [large, gameHtml('later')])
    await owner.call('update_game', { gameId: other.gameId, html, stage: true });
  const refusal = await mate.refused('update_game', { gameId, html: large });
  expect(refusal.message).toContain('The owner can free space');
  const { warnings } = await owner.call('update_game', { gameId, html: large });
  expect(warnings).toEqual([expect.stringContaining('deleted 1 archived version')]);
});

test.each([
  ['is removed', () => invite(mate.username, { editor: false })],
  [
    'leaves',
    () => mate.call('set_game_editor', { gameId, username: mate.username, editor: false }),
  ],
  ['is suspended', () => product.app.get(AccountsService).suspend(mate.id)],
  ['deletes their account', () => mate.web.post('/app/account/delete', { current: PASSWORD })],
])('an editor who %s loses their test links, previews and upload URLs', async (_name, end) => {
  await addEditor(owner, gameId, mate);
  const { testUrl, playUrl } = await mate.call('get_game', { gameId });
  const { uploadUrl } = await mate.call('create_upload', { gameId });
  const tester = createVisitor(product.url);
  const plays = [await openPlay(tester, testUrl), await openPlay(mate.web, playUrl)];
  await end();

  const answers = [
    await tester.get(testUrl),
    await fetch(uploadUrl, { method: 'PUT', body: gameHtml('late') }),
    ...(await Promise.all(plays.map((play) => play.attempt('boards/list')))),
  ];
  for (const { status } of answers) expect([401, 403, 404]).toContain(status);
  const mine = await owner.call('get_game', { gameId });
  expect([mine.versionCount, (await tester.get(mine.testUrl)).status]).toEqual([1, 200]);
});

test('a token that came from a claim neither reaches what its account edits or is a member of, nor invites anybody', async () => {
  await addEditor(owner, gameId, mate);
  const sandbox = await registerSandbox(product.url);
  await sandbox.claimAs(mate.web);
  const call = async (name, args) =>
    (await product.rpc(sandbox.credential, toolCall(name, args))).body.result.structuredContent;
  expect((await call('get_game', { gameId })).code).toBe('permission_denied');
  expect((await call('list_games', {})).games).toEqual([]);

  await owner.call('update_game', { gameId, publish: true });
  await owner.call('set_game_access', { gameId, mode: 'members' });
  await owner.call('add_game_member', { gameId, username: mate.username });
  await owner.call('set_game_sharing', { gameId, remix: true });
  expect((await call('remix_game', { gameId })).message).toContain('members only');

  const made = await call('publish_game', { title: 'Its own', html: gameHtml() });
  const invitation = { gameId: made.gameId, username: owner.username };
  expect((await call('set_game_editor', invitation)).message).toContain('cannot invite');
});

test('a mistyped name, the owner and an editor too many are each refused with the cause', async () => {
  const refusal = async (username, args = {}) =>
    (await owner.refused('set_game_editor', { gameId, username, ...args })).message;
  expect(await refusal('nobody-here', { editor: false })).toContain('nobody-here');
  expect(await refusal(owner.username)).toContain('your own username');
  await invite();
  await invite((await product.createAccount()).username);
  expect(await refusal((await product.createAccount()).username)).toContain('can have 2 editors');
});

test('one account cannot fill a list of invitations', async () => {
  const inviteToNewGame = async () => {
    const { gameId } = await owner.publish();
    return owner.attempt('set_game_editor', { gameId, username: mate.username });
  };
  await invite();
  for (let count = 1; count < 10; count++) expect((await inviteToNewGame()).isError).toBeFalsy();
  expect((await inviteToNewGame()).structuredContent.message).toContain('yet to answer 10');
  await answer('decline');
  expect((await inviteToNewGame()).isError).toBeFalsy();
});

test('an invitation that was declined, taken back or has expired cannot be accepted', async () => {
  for (const end of [
    () => answer('decline'),
    () => invite(mate.username, { editor: false }),
    () => product.clock.advance(14 * DAY),
  ]) {
    await invite();
    await end();
    expect((await answer('accept')).text).toContain('has expired or was taken back');
    expect(await mayRead()).toBe(false);
  }
  await product.app.get(EditorsService).deleteExpired();
  expect(await product.sql('SELECT FROM editors WHERE expires_at IS NOT NULL')).toEqual([]);
  expect(await product.sql('SELECT FROM editors')).not.toEqual([]);
});
