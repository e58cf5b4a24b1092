import { signedInVisitor } from './visitor.js';

/** A Creator with an agent and a signed-in browser. */
export async function createMaker(product, username = undefined) {
  const creator = await product.createCreator(username);
  return { ...creator, web: await signedInVisitor(product.url, creator) };
}

export async function createAdmin(product, username = 'boss') {
  const account = await product.createAccount(username, { admin: true });
  const web = await signedInVisitor(product.url, account);
  /** The revision that the queue shows for a Game now. */
  const revisionOf = async (gameId) =>
    new RegExp(`${gameId}/approve.*?name="revision" value="(\\w+)"`).exec(
      (await web.get('/admin')).text,
    )?.[1];
  const decide = async (gameId, verdict, form = {}) =>
    web.post(`/admin/reviews/${gameId}/${verdict}`, {
      revision: await revisionOf(gameId),
      ...form,
    });
  return { ...account, web, revisionOf, decide };
}

/** The slugs that a page or a sitemap links to, in order. */
export const slugsIn = ({ text }) =>
  [...text.matchAll(/\/play\/([a-z0-9-]+)/g)].map(([, slug]) => slug);

export function upload(visitor, path, file, fields = {}) {
  const body = new FormData();
  body.set('html', new Blob([file]), 'game.html');
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  return visitor.request(path, {
    method: 'POST',
    body,
    headers: { 'sec-fetch-site': 'same-origin' },
  });
}

/** Invites `editor` to one of `owner`'s Games, and accepts as them. */
export async function addEditor(owner, gameId, editor) {
  await owner.call('set_game_editor', { gameId, username: editor.username });
  await editor.web.post(`/app/invitations/${gameId}/accept`);
}
