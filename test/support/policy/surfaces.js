import { PlaytestQueue } from '../../../src/modules/playtest/playtest-queue.service.js';
import { CoversService } from '../../../src/modules/playtest/worker/covers.service.js';
import { PhoneChecksService } from '../../../src/modules/playtest/worker/phone-checks.service.js';
import { digestsOf, FIELD_LABELS } from '../../../src/web/creator/game-forms.js';
import { gameHtml } from '../games.js';
import { board, openPlay } from '../players.js';
import { sit } from '../rooms.js';
import { toolCall } from '../rpc.js';
import { PASS } from '../shops.js';
import { slugsIn } from '../site.js';
import { createVisitor } from '../visitor.js';

// Each route, tool, socket and job, with the entry of EXPECTED that it follows and a probe for it.
// A probe acts as one actor, and says whether they got through. It must leave the state as it is.

const SUSPENDED = 'is suspended and cannot be changed';

/** Other refusals, such as of an empty form, come after the policy has let the actor through. */
function gotThrough({ status, location, text }, { title }) {
  if (status >= 500) throw new Error(`The server failed: ${text}`);
  const isRefused = [401, 403, 404].includes(status) || /^\/login/.test(location);
  // An editor who is refused a form gets back the Game's page, which they may read.
  if (isRefused && text.includes(title) && !text.includes('you are an editor'))
    throw new Error('A refusal shows the title.');
  return !isRefused && !text.includes(SUSPENDED);
}

const pathFor = (pattern, game) =>
  pattern
    .replace(':versionId/delete', `${game.archived[0]}/delete`)
    .replace(':versionId', game.archived[1])
    .replace(/:kind\(.*\)/, 'games')
    .replace(':username', game.actors.owner.username)
    .replace(/:(\w+)/g, (_match, name) => game[name] ?? game.gameId);

const get =
  (query = '') =>
  async ({ web }, game, path) =>
    gotThrough(await web.get(path + query), game);

const post =
  (form = {}) =>
  async ({ web }, game, path) =>
    gotThrough(await web.post(path, typeof form === 'function' ? form(game) : form), game);

async function postCover({ web }, game, path) {
  const body = new FormData();
  body.set('image', new Blob(['not an image']), 'cover.png');
  const headers = { origin: game.product.url };
  return gotThrough(await web.request(path, { method: 'POST', body, headers }), game);
}

const upload =
  (init) =>
  async ({ uploadUrl }, game) =>
    gotThrough(await createVisitor(game.product.url).request(uploadUrl, init), game);

const links = async ({ web }, { slug }, path) => slugsIn(await web.get(path)).includes(slug);

const names = async ({ web }, { title }, path) => (await web.get(path)).text.includes(title);

/** For a probe that uses up what is staged. */
const restaging =
  (probe) =>
  async (actor, game, ...rest) => {
    const isAllowed = await probe(actor, game, ...rest);
    if (isAllowed) await game.stage();
    return isAllowed;
  };

/** Whether the probe changed the Game's editors, who are then put back. */
const changesEditors =
  (probe) =>
  async (actor, game, ...rest) => {
    const { product, gameId } = game;
    const read = async () =>
      JSON.stringify(
        await product.sql('SELECT * FROM editors WHERE game_id = $1 ORDER BY account_id', [gameId]),
      );
    const before = await read();
    await probe(actor, game, ...rest);
    if ((await read()) === before) return false;
    await product.sql('DELETE FROM editors WHERE game_id = $1', [gameId]);
    await product.sql(
      'INSERT INTO editors SELECT * FROM json_populate_recordset(NULL::editors, $1)',
      [before],
    );
    return true;
  };

async function playerCall({ play }, _game, path) {
  // A heartbeat asks the policy only once its body has passed.
  const request = path.endsWith('/time') ? { seconds: 0 } : {};
  const { status, body } = await play.attempt(path.replace('/api/play/', ''), request);
  if (status >= 500) throw new Error(body.message);
  return !['unauthorized', 'forbidden', 'not_found'].includes(body.code);
}

const openPlayOrNull = ({ web, link }) => openPlay(web, link).catch(() => null);

/** With no cookies, as a frame's request may have none. */
const loadFrame = async (game, path) =>
  gotThrough(await createVisitor(game.product.url).get(path), game);

const asPlayed = (path, { gameId, archived }) => `${path}?games=${gameId}_${archived[1]}`;

/** The Game is in the actor's list only meanwhile. */
async function keepsLiked(actor, game, path) {
  const like = [game.gameId, actor.id];
  await game.product.sql(
    'INSERT INTO likes SELECT id, $2 FROM games WHERE id = $1 AND EXISTS (SELECT FROM accounts WHERE id = $2)',
    like,
  );
  const isShown = await links(actor, game, path);
  await game.product.sql('DELETE FROM likes WHERE game_id = $1 AND account_id = $2', like);
  return isShown;
}

async function adoptsPlayed({ web }, game, path) {
  const isShown = slugsIn(await web.post(asPlayed(path, game))).includes(game.slug);
  await game.product.sql('DELETE FROM last_plays');
  return isShown;
}

const SETTINGS = Object.fromEntries(Object.keys(FIELD_LABELS).map((name) => [name, '']));
const modeOf = ({ state }) => ({ mode: state === 'members' ? 'members' : 'everyone' });
const sharingOf = ({ state }) => ({ remix: state !== 'unshared' });
const APP = '/app/games/:gameId';
const ADMIN_KIND = '/admin/:kind(^games$|^accounts$)';

const ROUTES = [
  ['GET /', 'listed', links],
  ['GET /games', 'listed', links],
  ['GET /u/:username', 'listed', links],
  [
    'GET /u/:username/achievements',
    'listed',
    (actor, game) => links(actor, game, '/u/stranger/achievements'),
  ],
  ['GET /sitemap.xml', 'listed', links],
  ['GET /sitemap-games.xml', 'listed', links],
  [
    'GET /app',
    'reads',
    async ({ web }, game, path) => (await web.get(path)).text.includes(pathFor(APP, game)),
  ],
  [
    'GET /app',
    'seesInvitation',
    async ({ web }, { gameId }, path) =>
      (await web.get(path)).text.includes(`/invitations/${gameId}`),
  ],
  ['POST /app/invitations/:gameId/accept', 'answersInvitation', changesEditors(post())],
  ['POST /app/invitations/:gameId/decline', 'answersInvitation', changesEditors(post())],
  ['GET /played', 'seenByGuests', (actor, game, path) => links(actor, game, asPlayed(path, game))],
  ['POST /api/played', 'adoptsPlayed', adoptsPlayed],
  ['GET /app/liked', 'keepsOnShelf', keepsLiked],
  ['GET /app/shared', 'seesAsMember', links],
  ['GET /app/purchases', 'seesAsBuyer', links],
  ['GET /app/reports', 'seesAsReporter', names],
  ['GET /app/earnings', 'owns', names],
  ['GET /app/earnings/sales', 'owns', names],

  ['GET /play/:slug', 'opensPlay', async (actor) => (await openPlayOrNull(actor)) !== null],
  ['GET /play/:slug', 'opensPage', (actor, game) => names(actor, game, actor.link)],
  ['GET /play/:slug', 'previews', get('?version=staged')],
  [
    'GET /play/:slug',
    'previews',
    (actor, game, path) => get(`?version=${game.archived[1]}`)(actor, game, path),
  ],
  ['GET /play/:slug', 'inspects', get('?version=review')],
  [
    'GET /embed/:slug',
    'embedded',
    async ({ web, link }) =>
      (await openPlayOrNull({ web, link: link.replace('/play/', '/embed/') })) !== null,
  ],
  [
    'GET /oembed',
    'describedForEmbeds',
    (actor, game, path) => get(`?url=${game.product.url}/play/${game.slug}`)(actor, game, path),
  ],
  ['GET /play/:slug/abuse', 'sees', get()],
  ['POST /play/:slug/abuse', 'sees', post({ category: 'scam', description: 'x' })],
  [
    'POST /play/:slug/checkout',
    'buysAccess',
    async ({ web }, _game, path) =>
      (await web.post(path, PASS)).text.includes('Going to the checkout'),
  ],
  ['GET /frame/:gameId', 'openToGuests', (_actor, game, path) => loadFrame(game, path)],
  [
    'GET /frame/:gameId/*',
    'opensPlay',
    async (actor, game) =>
      loadFrame(game, ((await openPlayOrNull(actor)) ?? actor.play).config.documentPath),
  ],
  ['GET /upload/:secret', 'changes', upload()],
  ['PUT /upload/:secret', 'changes', upload({ method: 'PUT', body: '' })],
  ['POST /upload/:secret', 'changes', upload({ method: 'POST', body: '' })],
  ['GET /images/:id/:file', 'seesCover', (actor, game) => get()(actor, game, game.imageUrl)],
  [
    'GET /screenshots/:file',
    'seesScreenshot',
    (actor, game) => get()(actor, game, game.screenshotUrl),
  ],

  ...`start time version like saves/load saves/write rooms/enter reports/send reports/mine
      saves/open saves/commit saves/keep saves/list-kept saves/read-kept
      boards/list boards/submit boards/top boards/around-me boards/adopt boards/panel boards/rank
      achievements/unlock achievements/list
      matches/enter matches/open matches/move matches/resign matches/mine
      store/offers store/entitlements store/buy store/status store/cancel store/consume`
    .split(/\s+/)
    .map((call) => [`POST /api/play/${call}`, 'keepsPlaying', playerCall]),
  [
    'POST /api/play/ticket',
    'playsForReal',
    async ({ play }, { gameId }) => {
      const { body } = await play.attempt('ticket', { gameId, accountId: play.config.accountId });
      return typeof body.ticket === 'string';
    },
  ],
  [
    'POST /api/play/snapshot',
    'snapshots',
    async ({ play }) =>
      (await play.attempt('snapshot', { imageBase64: '' })).body.message.includes('not a PNG'),
  ],

  ...[
    '',
    '/settings',
    '/leaderboards',
    '/reports',
    '/versions',
    '/versions/:versionId/download',
  ].map((page) => [`GET ${APP}${page}`, 'reads', get()]),
  [`GET ${APP}/members`, 'owns', get()],
  [`GET ${APP}/sharing`, 'owns', get()],
  [
    `POST ${APP}/sharing`,
    'manages',
    post((game) => ({ what: 'remix', to: sharingOf(game).remix ? 'on' : 'off' })),
  ],
  [`POST ${APP}/sharing/editors`, 'manages', post({ username: 'stranger' })],
  [`POST ${APP}/sharing/editors/remove`, 'owns', post({ username: 'member' })],
  [`POST ${APP}/leave`, 'leaves', changesEditors(post())],
  [`POST ${APP}/settings`, 'changes', post({ ...SETTINGS, shown: digestsOf(SETTINGS) })],
  [`POST ${APP}/delete`, 'manages', post({ slug: 'wrong' })],
  [`POST ${APP}/members`, 'manages', post({ username: 'member' })],
  [`POST ${APP}/members/remove`, 'manages', post({ username: 'stranger' })],
  [`POST ${APP}/members/mode`, 'manages', post(modeOf)],
  [`POST ${APP}/leaderboards/remove`, 'changes', post({ board: 'best', playerId: 'nobody' })],
  [`POST ${APP}/reports/:reportId`, 'changes', post({ status: 'resolved' })],
  [`POST ${APP}/versions`, 'changes', post({ html: gameHtml(), stage: 'on' })],
  [`POST ${APP}/versions/notes`, 'changes', post({ releaseId: '0' })],
  [`POST ${APP}/versions/:versionId/restore`, 'changes', post()],
  [
    `POST ${APP}/versions/:versionId/release`,
    'changes',
    post(({ gameId }) => ({ liveVersionId: gameId })),
  ],
  [`POST ${APP}/cover`, 'changes', postCover],
  [`POST ${APP}/cover/remove`, 'changes', post()],
  [`POST ${APP}/staged/discard`, 'changes', restaging(post())],
  [`POST ${APP}/staged/publish`, 'changes', restaging(post())],
  [`POST ${APP}/versions/:versionId/delete`, 'manages', post()],

  ...['/admin', '/admin/abuse', '/admin/issues', '/admin/audit', '/admin/covers', ADMIN_KIND].map(
    (page) => [`GET ${page}`, 'administers', get()],
  ),
  ...[
    '/admin/covers',
    '/admin/abuse/:id/close',
    '/admin/abuse/:id/suspend-game',
    '/admin/abuse/:id/suspend-creator',
    '/admin/abuse/:id/remove-cover',
    '/admin/issues/:id/close',
    '/admin/reviews/:gameId/reject',
    `${ADMIN_KIND}/suspend`,
    `${ADMIN_KIND}/restore`,
  ].map((form) => [`POST ${form}`, 'administers', post()]),
].map(([route, rule, probe]) => [
  route,
  rule,
  (actor, game) => probe(actor, game, pathFor(route.split(' ')[1], game)),
]);

/** Gives the tool's result, or null if the policy refused. */
async function callTool({ token }, { product }, name, args) {
  const { body } = await product.rpc(token, toolCall(name, args));
  const result = body.result?.structuredContent ?? body.error.data;
  if (result.code === 'internal') throw new Error(result.message);
  const isRefused = ['unauthorized', 'forbidden', 'permission_denied', 'not_found'].includes(
    result.code,
  );
  return isRefused || result.message?.includes(SUSPENDED) ? null : result;
}

const tool =
  (args = {}) =>
  async (actor, game, name) =>
    (await callTool(actor, game, name, {
      gameId: game.gameId,
      ...(typeof args === 'function' ? args(game) : args),
    })) !== null;

/** The live version, which these tools refuse once the policy has let the caller through. */
const onLiveVersion = async (actor, game, name) => {
  const [live] = await game.product.sql(
    `SELECT id FROM versions WHERE game_id = $1 AND state = 'live'`,
    [game.gameId],
  );
  return tool({ versionId: live?.id ?? game.gameId })(actor, game, name);
};

const TOOLS = [
  ...[
    'get_game',
    'get_game_insights',
    'get_game_stats',
    'get_game_reports',
    'get_game_source',
    'list_game_versions',
  ].map((name) => [name, 'reads', tool()]),
  ['get_game_leaderboard', 'reads', tool({ boardId: 'best' })],
  [
    'list_games',
    'reads',
    async (actor, game, name) =>
      JSON.stringify(await callTool(actor, game, name, {})).includes(game.gameId),
  ],
  ['update_game', 'changes', tool({ orientation: 'any' })],
  [
    'edit_game',
    'changes',
    tool(({ gameId }) => ({ baseVersionId: gameId, edits: [{ oldText: 'a', newText: 'b' }] })),
  ],
  ['publish_staged', 'changes', restaging(tool())],
  ['discard_staged', 'changes', restaging(tool())],
  ['release_game', 'changes', onLiveVersion],
  ['restore_game_version', 'changes', onLiveVersion],
  ['delete_game_version', 'manages', onLiveVersion],
  ['delete_game', 'manages', tool({ confirmSlug: 'wrong' })],
  ['playtest_game', 'changes', tool()],
  ['run_game_rules', 'changes', tool({ bot: '() => null' })],
  ['create_upload', 'changes', tool()],
  ['show_game', 'previews', tool()],
  ['set_game_image', 'changes', tool({ imageBase64: 'AAAA', mimeType: 'image/png' })],
  ['set_game_leaderboards', 'changes', tool({ boards: [board('best')] })],
  ['set_game_achievements', 'changes', tool({ achievements: [{ key: 'won', name: 'Won' }] })],
  ['remove_leaderboard_entry', 'changes', tool({ boardId: 'best', playerId: 'nobody' })],
  ['set_game_skus', 'manages', tool(({ state }) => ({ skus: state === 'paid' ? [PASS] : [] }))],
  ['set_game_monetization', 'manages', tool({ donations: false })],
  ['set_game_access', 'manages', tool(modeOf)],
  ['set_game_sharing', 'manages', tool(sharingOf)],
  ['set_game_editor', 'manages', tool({ username: 'stranger' })],
  ['set_game_editor', 'owns', tool({ username: 'boss', editor: false })],
  ['remix_game', 'remixes', tool({ title: 'A remix' })],
  ['add_game_member', 'manages', tool({ username: 'member' })],
  ['remove_game_member', 'manages', tool({ username: 'stranger' })],
  [
    'update_game_report',
    'changes',
    async (actor, game, name) =>
      (await callTool(actor, game, name, { reportId: game.reportId, status: 'resolved' })) !== null,
  ],
  [
    'report_issue',
    'seesAsAgent',
    async (actor, game, name) => {
      const filed = await callTool(actor, game, name, {
        category: 'bug',
        title: 'T',
        body: 'B',
        game_id: game.gameId,
      });
      const linked = await game.product.sql(
        'SELECT FROM issues WHERE id = $1 AND game_id IS NOT NULL',
        [filed?.bug_report_id],
      );
      return linked.length > 0;
    },
  ],
].map(([name, rule, probe]) => [name, rule, (actor, game) => probe(actor, game, name)]);

async function takesSeat({ seatKey }, { product }) {
  const { socket, me } = await sit(product.url, seatKey);
  socket.disconnect();
  return me !== undefined;
}

/** Whether an automatic job hands the Game's HTML to a browser. */
const runsInBrowser = (job) => async (_actor, game) => {
  const { product, gameId } = game;
  await product.sql('DELETE FROM images WHERE game_id = $1', [gameId]);
  const run = jest
    .spyOn(product.app.get(PlaytestQueue), 'runInBackground')
    .mockRejectedValue(new Error('ran'));
  try {
    await job(game);
    return false;
  } catch (error) {
    if (error.message !== 'ran') throw error;
    return true;
  } finally {
    run.mockRestore();
    await product.sql('DELETE FROM cover_attempts');
  }
};

const takesCover = runsInBrowser(({ product, gameId, archived }) =>
  product.app.get(CoversService).take(gameId, archived[1]),
);

const checksPhone = runsInBrowser(async ({ product, gameId }) => {
  const [live] = await product.sql(
    `SELECT id FROM versions WHERE game_id = $1 AND state = 'live'`,
    [gameId],
  );
  await product.app.get(PhoneChecksService).check(gameId, live?.id);
});

async function approves({ web }, { actors, gameId, product }) {
  const { text } = await actors.admin.web.get('/admin');
  const [, revision = ''] =
    new RegExp(`${gameId}/reject.*?name="revision" value="(\\w+)"`).exec(text) ?? [];
  const waiting = async () =>
    (await product.sql('SELECT FROM reviews WHERE game_id = $1', [gameId])).length;
  const before = await waiting();
  await web.post(`/admin/reviews/${gameId}/approve`, { revision });
  return (await waiting()) < before;
}

/** The last two change the Game, so they come last. */
export const SURFACES = [
  ...ROUTES,
  ...TOOLS,
  ['the room socket', 'keepsPlaying', takesSeat],
  ['the cover job', 'autoCover', takesCover],
  ['the phone check', 'autoCover', checksPhone],
  ['POST /admin/reviews/:gameId/approve', 'approves', approves],
];

/** Routes and tools whose answer depends on no existing Game. */
export const ABOUT_NO_GAME = `
  get_game_sdk_spec, get_guide, validate_game, publish_game,
  GET /mcp, POST /mcp, DELETE /mcp, GET /healthz, GET /readyz, GET /robots.txt, POST /webhooks/stripe,
  GET /mcp/all, POST /mcp/all, DELETE /mcp/all, GET /.well-known/oauth-protected-resource/mcp/all,
  GET /.well-known/mcp, GET /.well-known/oauth-authorization-server,
  GET /.well-known/oauth-protected-resource, GET /.well-known/oauth-protected-resource/mcp,
  GET /assets/:file(^\\w[\\w.-]*$), GET /docs, GET /docs/:name, GET /docs/game-sdk.d.ts,
  GET /docs/guides/:topic, GET /llms.txt, GET /llms-full.txt, GET /auth.md,
  GET /oauth/authorize, GET /oauth/authorize/:uid, GET /oauth/consent/:uid, POST /oauth/consent/:uid,
  POST /oauth/token, POST /oauth/register, POST /oauth/revoke,
  POST /agent/auth, GET /agent/auth/claim, POST /agent/auth/claim,
  POST /agent/auth/claim/review, POST /agent/auth/claim/confirm,
  GET /login, POST /login, GET /signup, POST /signup, GET /logout, POST /logout,
  GET /account/forgotten, POST /account/forgotten, GET /account/reset, POST /account/reset,
  GET /account/confirm, POST /account/confirm,
  GET /app/account, POST /app/account/name, POST /app/account/password, POST /app/account/mail,
  POST /app/account/mail/remove, POST /app/account/delete, POST /app/account/achievements,
  POST /app/played/:id/remove,
  GET /app/account/saves, POST /app/account/saves/:gameId/delete,
  GET /app/mcp, POST /app/mcp, POST /app/mcp/:id/revoke, POST /app/mcp/:id/disconnect,
  GET /app/games/new, POST /app/games/new, POST /app/earnings, GET /app/earnings/onboarding,
  GET /play/:slug/checkout/:id, GET /checkout/closed, OPTIONS /frame/:gameId/*,
  PUT /upload/:secret/*`
  .split(',')
  .map((name) => name.trim());
