import { ScreenshotsService } from '../../../src/modules/images/screenshots.service.js';
import { gameHtml } from '../games.js';
import { asUpload, plain } from '../pictures.js';
import { board, openPlay } from '../players.js';
import { toolCall } from '../rpc.js';
import { buyAccess, onboard, PASS } from '../shops.js';
import { createMaker } from '../site.js';
import { createVisitor, PASSWORD } from '../visitor.js';

const picture = asUpload(await plain('teal').png().toBuffer());
const jpeg = await plain('teal').jpeg().toBuffer();

const update =
  (change) =>
  ({ call }) =>
    call('update_game', change);

const suspendOwner = ({ actors }) =>
  actors.admin.web.post('/admin/accounts/suspend', { name: actors.owner.username, reason: 'x' });

/** Only a first publish waits for review, so the Game must seem never to have been published. */
async function askForReview({ call, product, gameId }) {
  await call('update_game', { status: 'draft' });
  await product.sql('UPDATE games SET published_at = NULL WHERE id = $1', [gameId]);
  await call('update_game', { status: 'published' });
}

/** How a published Game gets into each state. */
export const STATES = {
  published: () => undefined,
  draft: update({ status: 'draft' }),
  unlisted: update({ status: 'unlisted' }),
  members: ({ call }) => call('set_game_access', { mode: 'members' }),
  paid: ({ call }) => call('set_game_skus', { skus: [PASS] }),
  unshared: ({ call }) => call('set_game_sharing', { embed: false, remix: false }),
  inReview: askForReview,
  suspended: ({ actors, slug }) =>
    actors.admin.web.post('/admin/games/suspend', { name: slug, reason: 'x' }),
  ownerSuspended: suspendOwner,
  inReviewOwnerSuspended: (game) => askForReview(game).then(() => suspendOwner(game)),
  deleted: ({ call, slug }) => call('delete_game', { confirmSlug: slug }),
  /** The Game has sales, so it outlives the account. */
  ownerDeleted: ({ actors }) => actors.owner.web.post('/app/account/delete', { current: PASSWORD }),
};

/**
 * A published Game with one of everything, which is then put into `state`. Every actor has begun a
 * play, reserved a seat and asked for an upload URL before that, so those date from when it was open.
 */
export async function createGameIn(state, product, stripe, people) {
  const owner = await createMaker(product);
  const title = `Title of ${owner.username}`;
  const { gameId, slug, playUrl } = await owner.publish({
    title,
    slug: `game-of-${owner.username}`,
    maxPlayers: 8,
  });
  const call = (name, args) => owner.call(name, { gameId, ...args });
  await people.admin.decide(gameId, 'approve');

  await call('update_game', { html: gameHtml() });
  await call('update_game', { html: gameHtml() });
  const [, ...archived] = (await call('list_game_versions')).versions.map(
    ({ versionId }) => versionId,
  );
  const stage = () => call('update_game', { minPlayers: 1, stage: true });
  await stage();
  await call('set_game_leaderboards', { boards: [board('best')] });
  await call('set_game_achievements', { achievements: [{ key: 'won', name: 'Won' }] });
  await call('add_game_member', { username: people.member.username });
  await call('set_game_sharing', { remix: true });
  for (const { username } of [people.editor, people.stranger])
    await call('set_game_editor', { username });
  await people.editor.web.post(`/app/invitations/${gameId}/accept`);
  const { imageUrl } = await call('set_game_image', picture);
  const screenshots = product.app.get(ScreenshotsService);
  const [screenshotUrl] = await screenshots.keep({ accountId: owner.id, gameId }, [jpeg]);
  const { testUrl } = await call('get_game');

  const actors = {
    ...people,
    owner,
    guest: { web: createVisitor(product.url) },
    tester: { web: createVisitor(product.url) },
  };
  for (const [name, actor] of Object.entries(actors)) {
    const link = name === 'tester' ? testUrl : playUrl;
    const play = await openPlay(actor.web, link);
    const { seatKey } = await play.call('rooms/enter', { how: 'create' });
    const { body } = await product.rpc(actor.token, toolCall('create_upload', { gameId }));
    const uploadUrl = body.result?.structuredContent.uploadUrl ?? '/upload/none';
    actors[name] = { ...actor, link, play, seatKey, uploadUrl };
  }
  await actors.stranger.play.call('achievements/unlock', { key: 'won' });
  await actors.stranger.play.call('reports/send', {
    category: 'bug',
    description: 'x',
    viewport: { width: 1, height: 1 },
    errors: [],
  });
  const [{ reportId }] = (await call('get_game_reports')).reports;

  // A Game with sales cannot be deleted.
  if (state !== 'deleted') {
    await onboard(product.url, stripe, owner);
    await call('set_game_skus', { skus: [PASS] });
    await call('set_game_monetization', { donations: false, shop: true });
    await buyAccess(stripe, people.buyer.web, playUrl);
    await call('set_game_skus', { skus: [] });
  }

  const game = {
    product,
    state,
    actors,
    call,
    stage,
    gameId,
    slug,
    title,
    imageUrl,
    screenshotUrl,
    reportId,
    archived,
    picture,
  };
  await STATES[state](game);
  return game;
}
