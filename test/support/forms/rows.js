import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gameHtml } from '../games.js';
import { registeredClient } from '../oauth.js';
import { asUpload, plain } from '../pictures.js';
import { board, openPlay } from '../players.js';
import { registerSandbox } from '../sandboxes.js';
import { onboard, PASS } from '../shops.js';
import { addEditor, createMaker } from '../site.js';
import { createVisitor, PASSWORD } from '../visitor.js';
import { until } from '../waiting.js';

const APP = '/app/games/:gameId';
const ADMIN_KIND = '/admin/:kind(^games$|^accounts$)';
const NEW_PASSWORD = 'a newer password';

/** On the disk, as Chromium can send such a file again when the page is reloaded. */
function file({ folder }, name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const picture = () => plain('red').png().toBuffer();

const rowsIn =
  ({ product }, table, column, value) =>
  async () =>
    (await product.sql(`SELECT FROM ${table} WHERE ${column} = $1`, [value])).length;

/** A new Creator with a published Game, who is the one at the browser. */
async function withGame({ product }) {
  const maker = await createMaker(product);
  const game = await maker.publish({ title: `Game of ${maker.username}` });
  const call = (name, args) => maker.call(name, { gameId: game.gameId, ...args });
  return { ...game, maker, call, as: maker.web, path: `/app/games/${game.gameId}` };
}

const onInvitation = (form) => async (site) => {
  const [{ call }, { username, web }] = [await withGame(site), await createMaker(site.product)];
  await call('set_game_editor', { username });
  return { as: web, at: '/app', ...form };
};

const onAccountPage =
  (form) =>
  async ({ product }) => ({
    as: (await createMaker(product)).web,
    at: '/app/account',
    ...form,
  });

async function mailedLink({ mailbox }, send) {
  const before = mailbox.mails.length;
  await send();
  return (await until(() => mailbox.mails[before])).link;
}

async function withAddress(site, { isConfirmed = true } = {}) {
  const maker = await createMaker(site.product);
  const address = `${maker.username}@example.com`;
  const link = await mailedLink(site, () =>
    maker.web.post('/app/account/mail', { current: PASSWORD, address }),
  );
  if (isConfirmed) await maker.web.post(link);
  return { maker, link };
}

/** The only open abuse report, for the admin. */
const onAbuseReport = (formFor) => async (site) => {
  await site.product.sql('DELETE FROM abuse_reports');
  const game = await withGame(site);
  await game.call('update_game', { coverImageUrl: 'https://covers.example/a.png' });
  await game.as.post(`${game.playUrl}/abuse`, { category: 'other', description: 'Bad' });
  return { as: site.admin.web, at: '/admin/abuse', ...formFor(game) };
};

/** The only Game that waits for review, for the admin. */
const onReview = (form) => async (site) => {
  await site.product.sql('DELETE FROM reviews');
  site.product.settings.PUBLISH_REVIEW = true;
  await withGame(site);
  site.product.settings.PUBLISH_REVIEW = false;
  return { as: site.admin.web, at: '/admin', shows: 'Nothing is waiting', ...form };
};

/**
 * Every form of the site, by its route. A row sets the scene, and gives:
 * - `as`: whose cookies the browser has, and `at`: the page
 * - `opens`: a button that shows the form, `fill`: the values by name, and `press`: its button
 * - `shows`: text on the page after it, and `count`: something that it must leave exactly one of
 * - `after`: another row that leads to the form, and `leaves`: that it goes on to Stripe
 */
export const FORMS = {
  '/signup': () => {
    const username = `new-${crypto.randomUUID().slice(0, 8)}`;
    return {
      at: '/signup',
      fill: { username, password: PASSWORD },
      press: 'Create an account',
      shows: username,
    };
  },
  '/login': async (site) => {
    const { id, username } = await site.product.createAccount();
    return {
      at: '/login',
      fill: { username, password: PASSWORD },
      press: 'Sign in',
      shows: username,
      count: rowsIn(site, 'sign_ins', 'account_id', id),
    };
  },
  '/logout': onAccountPage({ at: '/logout', press: 'Sign out', shows: 'Sign in' }),
  '/app/account/name': onAccountPage({
    fill: { displayName: 'Ada' },
    press: 'Save name',
    shows: 'Saved.',
  }),
  '/app/account/achievements': async ({ product }) => {
    const { web, username } = await createMaker(product);
    return { as: web, at: `/u/${username}`, press: 'Hide achievements', shows: 'Only you can see' };
  },
  '/app/account/password': onAccountPage({
    fill: { current: PASSWORD, password: NEW_PASSWORD },
    press: 'Change password',
    shows: 'Your password is changed',
  }),
  '/app/account/delete': onAccountPage({
    opens: 'Delete account',
    fill: { current: PASSWORD },
    press: 'Delete for good',
    shows: 'Sign in',
  }),
  '/app/account/mail': async ({ product, mailbox }) => {
    const { web, username } = await createMaker(product);
    const address = `${username}@example.com`;
    return {
      as: web,
      at: '/app/account',
      fill: { address, current: PASSWORD },
      press: 'Send a link',
      shows: 'just mailed to you',
      count: () => mailbox.mails.filter(({ to }) => to.includes(address)).length,
    };
  },
  '/app/account/mail/remove': async (site) => {
    const { maker } = await withAddress(site);
    return { as: maker.web, at: '/app/account', press: 'Remove address', shows: 'Removed.' };
  },
  '/app/played/:id/remove': async (site) => {
    const { as, playUrl, maker } = await withGame(site);
    await (await openPlay(as, playUrl)).start();
    return {
      as,
      at: '/',
      press: `Remove Game of ${maker.username} from this list`,
      shows: 'Popular',
    };
  },
  '/app/account/saves/:gameId/delete': async (site) => {
    const { as, playUrl } = await withGame(site);
    await (await openPlay(as, playUrl)).call('saves/write', { changes: [['level', '1', 1]] });
    return {
      as,
      at: '/app/account/saves',
      opens: 'Delete save',
      press: 'Delete for good',
      shows: 'Deleted.',
    };
  },
  '/account/confirm': async (site) => {
    const { maker, link } = await withAddress(site, { isConfirmed: false });
    return { as: maker.web, at: link, press: 'Confirm', shows: `${maker.username}@example.com` };
  },
  '/account/forgotten': async (site) => {
    const { maker } = await withAddress(site);
    const before = site.mailbox.mails.length;
    return {
      at: '/account/forgotten',
      fill: { username: maker.username },
      press: 'Mail me a link',
      shows: 'Check your mail',
      count: () => until(() => site.mailbox.mails.length - before),
    };
  },
  '/account/reset': async (site) => {
    const { maker } = await withAddress(site);
    const ask = () =>
      createVisitor(site.product.url).post('/account/forgotten', { username: maker.username });
    return {
      at: await mailedLink(site, ask),
      fill: { password: NEW_PASSWORD },
      press: 'Save and sign in',
      shows: 'Your password is changed',
    };
  },

  '/app/mcp': async (site) => {
    const name = crypto.randomUUID();
    return {
      as: (await createMaker(site.product)).web,
      at: '/app/mcp',
      fill: { name, kind: 'read' },
      press: 'Create token',
      shows: 'Copy your token now',
      count: rowsIn(site, 'mcp_tokens', 'name', name),
    };
  },
  '/app/mcp/:id/revoke': onAccountPage({
    at: '/app/mcp',
    press: 'Revoke Test',
    shows: 'Create token',
  }),
  '/app/mcp/:id/disconnect': async ({ product }) => {
    const { web } = await createMaker(product);
    await (await registeredClient(product.url)).connect(web);
    return { as: web, at: '/app/mcp', press: 'Revoke Test App', shows: 'Create token' };
  },
  '/oauth/consent/:uid': async (site) => {
    const { id, web } = await createMaker(site.product);
    // The app's callback is a page of this site, so that the browser has somewhere to land.
    const callback = `${site.product.url}/docs`;
    const app = await registeredClient(site.product.url, { redirect_uris: [callback] });
    return {
      as: web,
      at: (await app.begin(web, { redirect_uri: callback })).location,
      press: 'Allow',
      shows: 'Connect an agent',
      count: rowsIn(site, 'connections', 'account_id', id),
    };
  },
  '/agent/auth/claim/review': async ({ product }) => ({
    as: (await createMaker(product)).web,
    at: '/agent/auth/claim',
    fill: { code: await (await registerSandbox(product.url)).code() },
    press: 'Continue',
    shows: "Is this your agent's work?",
  }),
  '/agent/auth/claim/confirm': async (site) => ({
    as: (await createMaker(site.product)).web,
    after: await FORMS['/agent/auth/claim/review'](site),
    at: '/agent/auth/claim',
    press: 'Claim',
    shows: 'Tell your agent to go on',
  }),

  '/app/games/new': async (site) => {
    const { id, web } = await createMaker(site.product);
    return {
      as: web,
      at: '/app/games/new',
      fill: { title: 'Uploaded', html: file(site, 'a.html', gameHtml()) },
      press: 'Upload',
      shows: 'The file passed validation',
      count: rowsIn(site, 'games', 'owner_id', id),
    };
  },
  [`${APP}/versions`]: async (site) => {
    const { as, path, call } = await withGame(site);
    return {
      as,
      at: `${path}/versions`,
      fill: { html: file(site, 'a.html', gameHtml('Second')), stage: false },
      press: 'Upload',
      shows: 'The file passed validation',
      count: async () => (await call('list_game_versions')).versions.length - 1,
    };
  },
  [`${APP}/versions/notes`]: async (site) => {
    const { as, path, call } = await withGame(site);
    const { currentVersionId: versionId } = await call('get_game');
    await call('release_game', { versionId, notes: 'Faster' });
    return { as, at: `${path}/versions`, press: 'Hide notes', shows: 'Those notes are hidden' };
  },
  ...Object.fromEntries(
    Object.entries({
      release: {
        opens: 'Make live',
        fill: { notes: 'Back to the first' },
        press: 'Make it live now',
        shows: 'That version is now the live one',
      },
      restore: { press: 'Restore', shows: 'That version is staged' },
      delete: { opens: 'Delete', press: 'Delete for good', shows: 'Deleted.' },
    }).map(([action, form]) => [
      `${APP}/versions/:versionId/${action}`,
      async (site) => {
        const { as, path, call } = await withGame(site);
        await call('update_game', { html: gameHtml('Second') });
        return { as, at: `${path}/versions`, ...form };
      },
    ]),
  ),
  ...Object.fromEntries(
    Object.entries({
      publish: { fill: { notes: 'Faster' }, press: 'Publish staged', shows: 'now the live one' },
      discard: { opens: 'Discard', press: 'Discard it', shows: 'is discarded' },
    }).map(([action, form]) => [
      `${APP}/staged/${action}`,
      async (site) => {
        const { as, path, call } = await withGame(site);
        await call('update_game', { html: gameHtml('Second'), stage: true });
        return { as, at: path, ...form };
      },
    ]),
  ),
  [`${APP}/settings`]: async (site) => {
    const { as, path } = await withGame(site);
    return {
      as,
      at: `${path}/settings`,
      fill: { title: 'A "new" <title>', description: '\nTwo\nlines', orientation: 'portrait' },
      press: 'Save',
      shows: 'Saved.',
    };
  },
  [`${APP}/cover`]: async (site) => {
    const { as, path } = await withGame(site);
    const fill = { image: file(site, 'a.png', await picture()) };
    return { as, at: `${path}/settings`, fill, press: 'Upload cover', shows: 'The cover is saved' };
  },
  [`${APP}/cover/remove`]: async (site) => {
    const { as, path, call } = await withGame(site);
    await call('set_game_image', asUpload(await picture()));
    const form = { opens: 'Remove cover', press: 'Remove the file', shows: 'Removed.' };
    return { as, at: `${path}/settings`, ...form };
  },
  [`${APP}/delete`]: async (site) => {
    const { as, path, slug } = await withGame(site);
    const form = { opens: 'Delete', fill: { slug }, press: 'Delete for good', shows: 'Deleted.' };
    return { as, at: `${path}/settings`, ...form };
  },
  [`${APP}/members`]: async (site) => {
    const { as, path } = await withGame(site);
    const fill = { username: site.admin.username };
    return { as, at: `${path}/members`, fill, press: 'Add member', shows: 'Saved.' };
  },
  [`${APP}/members/remove`]: async (site) => {
    const { as, path, call } = await withGame(site);
    await call('add_game_member', { username: site.admin.username });
    return { as, at: `${path}/members`, press: 'Remove', shows: 'Removed.' };
  },
  [`${APP}/members/mode`]: async (site) => {
    const { as, path } = await withGame(site);
    return { as, at: `${path}/members`, press: /members/, shows: 'For members only' };
  },
  [`${APP}/sharing`]: async (site) => {
    const { as, path } = await withGame(site);
    return { as, at: `${path}/sharing`, press: 'Turn remixes on', shows: 'Remixes are on' };
  },
  [`${APP}/sharing/editors`]: async (site) => {
    const { as, path } = await withGame(site);
    const fill = { username: site.admin.username };
    return { as, at: `${path}/sharing`, fill, press: 'Invite', shows: 'has yet to accept' };
  },
  [`${APP}/sharing/editors/remove`]: async (site) => {
    const { as, path, call } = await withGame(site);
    await call('set_game_editor', { username: site.admin.username });
    return { as, at: `${path}/sharing`, press: 'Remove', shows: 'Removed.' };
  },
  [`${APP}/leave`]: async (site) => {
    const [{ maker, gameId, path }, editor] = [
      await withGame(site),
      await createMaker(site.product),
    ];
    await addEditor(maker, gameId, editor);
    return {
      as: editor.web,
      at: `${path}/settings`,
      opens: 'Leave',
      press: 'Leave this Game',
      shows: 'Removed.',
    };
  },
  '/app/invitations/:gameId/accept': onInvitation({
    press: 'Accept',
    shows: 'You are now an editor',
  }),
  '/app/invitations/:gameId/decline': onInvitation({ press: 'Decline', shows: 'Removed.' }),
  [`${APP}/leaderboards/remove`]: async (site) => {
    const { as, path, call, playUrl } = await withGame(site);
    await call('set_game_leaderboards', { boards: [board('best')] });
    const play = await openPlay(site.admin.web, playUrl);
    await play.start();
    await play.call('boards/submit', { boardId: 'best', score: 7 });
    const form = { opens: 'Remove', press: 'Remove the score', shows: 'Removed.' };
    return { as, at: `${path}/leaderboards`, ...form };
  },
  [`${APP}/reports/:reportId`]: async (site) => {
    const { as, path, playUrl } = await withGame(site);
    await (
      await openPlay(site.admin.web, playUrl)
    ).call('reports/send', {
      category: 'bug',
      description: 'It broke',
      viewport: { width: 1, height: 1 },
      errors: [],
    });
    return {
      as,
      at: `${path}/reports`,
      fill: { note: 'Fixed' },
      press: 'Resolve',
      shows: 'Saved.',
    };
  },

  '/app/earnings': async ({ product }) => ({
    as: (await createMaker(product)).web,
    at: '/app/earnings',
    fill: { country: 'US', email: 'creator@example.com' },
    press: 'Continue at Stripe',
    leaves: true,
  }),
  '/play/:slug/checkout': async (site) => {
    const { maker, call, playUrl, gameId } = await withGame(site);
    await onboard(site.product.url, site.stripe, maker);
    await call('set_game_skus', { skus: [PASS] });
    await call('set_game_monetization', { donations: false, shop: true });
    return {
      as: (await createMaker(site.product)).web,
      at: playUrl,
      press: /10\.01/,
      leaves: true,
      count: rowsIn(site, 'purchases', 'game_id', gameId),
    };
  },

  '/play/:slug/abuse': async (site) => {
    const { playUrl, gameId } = await withGame(site);
    return {
      at: `${playUrl}/abuse`,
      fill: { category: 'scam', description: 'It asks for passwords' },
      press: 'Send to the admins',
      shows: 'The admins have your report',
      count: rowsIn(site, 'abuse_reports', 'game_id', gameId),
    };
  },
  '/admin/abuse/:id/close': onAbuseReport(() => ({ press: 'Close', shows: 'Nothing is open' })),
  '/admin/abuse/:id/suspend-game': onAbuseReport(({ slug }) => ({
    opens: 'Suspend the Game',
    fill: { reason: 'Scam' },
    press: `Suspend ${slug}`,
    shows: 'Game suspended',
  })),
  '/admin/abuse/:id/suspend-creator': onAbuseReport(({ maker }) => ({
    opens: 'Suspend the Creator',
    fill: { reason: 'Scam' },
    press: `Suspend @${maker.username}`,
    shows: 'Creator suspended',
  })),
  '/admin/abuse/:id/remove-cover': onAbuseReport(({ slug }) => ({
    opens: 'Remove the cover',
    fill: { reason: 'Gore' },
    press: `Remove the cover of ${slug}`,
    shows: 'Removed.',
  })),
  '/admin/covers': onAbuseReport(({ slug }) => ({
    at: '/admin/covers',
    fill: { name: slug, reason: 'Gore' },
    press: 'Remove the cover',
    shows: 'Removed.',
  })),
  '/admin/issues/:id/close': async (site) => {
    const { maker } = await withGame(site);
    await maker.call('report_issue', { category: 'bug', title: 'It broke', body: 'Twice' });
    return { as: site.admin.web, at: '/admin/issues', press: 'Close', shows: 'Nothing is open' };
  },
  '/admin/reviews/:gameId/approve': onReview({ press: 'Approve' }),
  '/admin/reviews/:gameId/reject': onReview({
    opens: 'Reject',
    fill: { reason: 'No' },
    press: 'Reject it',
  }),
  [`${ADMIN_KIND}/suspend`]: async ({ product, admin }) => {
    const { username } = await product.createAccount();
    return {
      as: admin.web,
      at: `/admin/accounts?name=${username}`,
      fill: { reason: 'Spam' },
      press: `Suspend @${username}`,
      shows: username,
    };
  },
  [`${ADMIN_KIND}/restore`]: async (site) => {
    await site.product.sql(`DELETE FROM games WHERE status = 'suspended'`);
    await site.admin.web.post('/admin/games/suspend', {
      name: (await withGame(site)).slug,
      reason: 'x',
    });
    return { as: site.admin.web, at: '/admin/games', press: 'Restore', shows: 'None is suspended' };
  },
};
