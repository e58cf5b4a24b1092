import { createHash, randomUUID } from 'node:crypto';
import { ScreenshotsService } from '../../src/modules/images/screenshots.service.js';
import { gameHtml } from './games.js';
import { countingRules, gameWithRules, startMatch } from './matches.js';
import { oauthClient, registeredClient } from './oauth.js';
import { asUpload, download, plain } from './pictures.js';
import { board, openPlay } from './players.js';
import { postRpc, toolCall } from './rpc.js';
import { registerSandbox } from './sandboxes.js';
import { earningsIn, GEM, HAT, onboard, openShop } from './shops.js';
import { addEditor, createAdmin, createMaker } from './site.js';

import { createVisitor, PASSWORD, signedInVisitor } from './visitor.js';
import { zipOf } from './zips.js';

const AWKWARD = 'Zoë\'s "😀" \\N {a,b}\u2028.';

/** Larger than one chunk of the blob store. */
const NOISE = Buffer.alloc(1_100_000, 'noise\0');

const callTool = async (url, token, name, args) =>
  (await postRpc(`${url}/mcp`, token, toolCall(name, args))).body.result.structuredContent;

/** Stores one of everything on a site with PUBLISH_REVIEW, and gives the credentials that reach it. */
export async function fillSite(product, stripe, mailbox) {
  const { url } = product;
  const [maker, admin] = [await createMaker(product, 'maker'), await createAdmin(product)];
  const fan = await signedInVisitor(url, await product.createAccount('fan'));
  await maker.web.post('/app/account/mail', { current: PASSWORD, address: 'maker@example.com' });
  await maker.web.post(mailbox.mails.at(-1).link);
  stripe.webhookUrl = `${url}/webhooks/stripe`;
  await onboard(url, stripe, maker);

  const { gameId } = await maker.publish({
    slug: 'old-name',
    title: AWKWARD,
    genreTags: [AWKWARD],
  });
  const call = (name, args) => maker.call(name, { gameId, ...args });
  await admin.decide(gameId, 'approve');
  const { uploadUrl } = await callTool(url, maker.token, 'create_upload', { gameId });
  const body = await zipOf({
    'index.html': gameHtml(),
    'levels/1.json': AWKWARD,
    'noise.bin': NOISE,
  });
  await fetch(uploadUrl, { method: 'PUT', body });
  const { playUrl, testUrl } = await call('update_game', {
    slug: 'sample',
    html: gameHtml(AWKWARD),
  });
  const { currentVersionId: versionId } = await call('get_game');
  await call('release_game', { versionId, notes: AWKWARD });
  await call('update_game', { description: 'Waits for review' });
  await call('update_game', { html: gameHtml('Staged'), maxPlayers: 2, stage: true });
  await call('set_game_leaderboards', { boards: [board('best')] });
  const achievements = [
    { key: 'first', name: AWKWARD, description: AWKWARD, secret: true },
    { key: 'flawless', name: 'Flawless', rulesOnly: true },
  ];
  await call('set_game_achievements', { achievements });
  await maker.web.post('/app/account/achievements', { visibility: 'hidden' });
  await call('set_game_skus', { skus: [HAT, GEM] });
  await call('set_game_monetization', { donations: true, shop: true });
  await call('set_game_image', asUpload(await plain('teal').png().toBuffer()));
  const screenshot = await plain('navy').jpeg().toBuffer();
  await product.app.get(ScreenshotsService).keep({ accountId: maker.id, gameId }, [screenshot]);
  await call('add_game_member', { username: 'fan' });
  await maker.call('report_issue', {
    category: 'bug',
    title: 'Odd',
    body: AWKWARD,
    context: { a: null },
  });

  const shop = await openShop(stripe, fan, playUrl);
  await shop.start();
  for (const sku of [HAT, GEM, GEM]) await shop.buy(sku);
  await shop.spend('first');
  await shop.call('like', { liked: true });
  await shop.call('boards/submit', { boardId: 'best', score: 0.1 + 0.2 });
  await shop.call('achievements/unlock', { key: 'first' });
  await shop.call('saves/write', { changes: [[AWKWARD, '\0\ud800', 1]] });
  await shop.call('saves/keep', { entries: '[["level","1"]]', savedAt: 1, played: true });
  await shop.call('reports/send', {
    category: 'bug',
    description: AWKWARD,
    viewport: { width: 1, height: 1 },
    errors: [],
  });
  const [{ reportId }] = (await call('get_game_reports')).reports;
  await maker.call('update_game_report', { reportId, status: 'acknowledged' });
  // A real phone check takes a browser.
  await product.sql(
    'UPDATE games SET phone_checked_version_id = $2, phone_problem = $3 WHERE id = $1',
    [gameId, versionId, AWKWARD],
  );
  const guest = await openPlay(createVisitor(url), playUrl);
  await guest.call('start', { guestId: randomUUID(), device: 'phone' });
  const observed = { sequence: 1, hadInput: true, errors: [], steps: [['Zoë 😀', 2]] };
  await guest.call('time', { seconds: 0, observed });
  await guest.call('boards/submit', { boardId: 'best', score: 7 });
  await (await openShop(stripe, createVisitor(url), testUrl)).order(HAT);
  await fan.post(`${playUrl}/abuse`, { category: 'scam', description: AWKWARD });

  await call('set_game_sharing', { embed: false, remix: true });
  await call('set_game_editor', { username: 'boss' });
  const teammate = await createMaker(product, 'teammate');
  await addEditor(maker, gameId, teammate);
  await teammate.call('remix_game', { gameId, newSlug: 'remix' });

  const duel = await maker.publish({
    slug: 'duel',
    html: gameWithRules(countingRules()),
    maxPlayers: 2,
  });
  await admin.decide(duel.gameId, 'approve');
  const [seat] = await startMatch([
    await openPlay(fan, duel.playUrl),
    await openPlay(createVisitor(url), duel.playUrl),
  ]);
  await seat.move('add', 3);

  const app = await registeredClient(url);
  return {
    matchId: seat.id,
    editorToken: teammate.token,
    token: maker.token,
    cookie: fan.cookie,
    sandbox: (await registerSandbox(url)).credential,
    clientId: app.id,
    refreshToken: (await app.connect(maker.web)).refresh_token,
  };
}

/** What its people see of that site. Links are left out, as they hold the server's address. */
export async function observeSite(url, { token, cookie, sandbox, matchId, editorToken }) {
  const call = (name, args = {}, as = token) =>
    callTool(url, as, name, { slug: 'sample', ...args });
  const game = await call('get_game');
  const { versions, releases } = await call('list_game_versions');
  const open = (slug) => openPlay(Object.assign(createVisitor(url), { cookie }), `/play/${slug}`);
  const play = await open('sample');
  const signIn = (username) => signedInVisitor(url, { username });
  const [maker, admin] = [await signIn('maker'), await signIn('boss')];
  const shows = async (visitor, path, text) => (await visitor.get(path)).text.includes(text);
  const seen = {
    game,
    releases,
    sources: await Promise.all(
      versions.map(({ versionId }) => call('get_game_source', { version: versionId })),
    ),
    files: [
      await call('get_game_source', { path: 'levels/1.json' }),
      await call('get_game_source', { path: 'noise.bin', search: 'noise' }),
    ],
    stats: await call('get_game_stats'),
    funnel: (await call('get_game_insights')).funnel,
    reports: await call('get_game_reports'),
    board: await call('get_game_leaderboard', { boardId: 'best' }),
    image: createHash('sha256')
      .update(await download(game.imageUrl))
      .digest('hex'),
    saves: (await play.call('saves/load')).entries,
    match: matchId && (await (await open('duel')).call('matches/open', { matchId })).match,
    edited: editorToken && (await call('list_games', {}, editorToken)).games,
    credits: editorToken && (await call('get_game', { slug: 'remix' }, editorToken)).remixOf,
    invitation: editorToken && (await shows(admin, '/app', 'Invitations to edit')),
    achievements: (await play.call('achievements/list')).achievements,
    holdings: await play.call('store/entitlements'),
    earnings: earningsIn((await maker.get('/app/earnings')).text),
    sandboxGames: (await call('list_games', {}, sandbox)).games,
    hidesAchievements: await shows(maker, '/u/maker', 'Show achievements'),
    oldLink: (await maker.get('/play/old-name')).location,
    pages: [
      await shows(maker, '/app/account', 'maker@example.com'),
      await shows(admin, '/admin', 'Waits for review'),
      await shows(admin, '/admin/issues', 'Odd'),
      await shows(admin, '/admin/abuse', 'Zoë'),
      await shows(admin, '/admin/audit', 'approved'),
    ],
  };
  return JSON.parse(
    JSON.stringify(seen, (key, value) => (key.endsWith('Url') ? undefined : value)),
  );
}

export const refreshes = async (url, { clientId, refreshToken }) =>
  (await oauthClient(url, clientId).refresh(refreshToken)).status === 200;
