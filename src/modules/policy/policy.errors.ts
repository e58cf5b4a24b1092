import { defineErrors } from '../../platform/errors.js';

export const PolicyErrors = defineErrors({
  /** The same answer for "does not exist" and "not yours", so that a draft's existence stays private. */
  noSuchGame: () => ({
    code: 'not_found',
    text: 'There is no Game to play here. Check the link, or sign in if it is your draft.',
  }),
  ownGameSuspended: () => ({
    code: 'not_found',
    text: 'Your Game is suspended, so nobody can play it. Its page under My Games says why.',
  }),
  takenDown: ({ byCreator }: { byCreator: boolean }) => ({
    code: 'not_found',
    text: `This Game has been taken down${byCreator ? ' by its Creator' : ''}. What you bought in it stays listed under Purchases, and will work again if the Game comes back.`,
  }),
  membersOnly: ({ username, isBuyer }: { username: string | null; isBuyer: boolean }) => {
    const fix = username ? `Ask its Creator to add @${username}.` : 'Sign in if you are one.';
    const purchases = isBuyer
      ? ' What you bought in it will work again once you are a member.'
      : '';
    return { code: 'forbidden', text: `This Game is for its members only. ${fix}${purchases}` };
  },
  notBought: () => ({
    code: 'forbidden',
    text: 'This Game is for its buyers only. Open its play page to buy it.',
  }),
  noEmbeds: () => ({
    code: 'forbidden',
    text: 'The Creator of this Game does not allow it on other sites. Open its play page to play it.',
  }),
  noRemixes: ({ name }: { name: string }) => ({
    code: 'permission_denied',
    forAgents: `The Game "${name}" does not allow remixes. Its owner can allow them with set_game_sharing.`,
    forPeople: 'This Game does not allow remixes. Ask its Creator to allow them.',
  }),
  deadTestLink: () => ({
    code: 'not_found',
    forAgents: 'This test link no longer works. Call get_game for a fresh one.',
    forPeople: 'This test link no longer works. Ask the agent that made it for a fresh one.',
  }),
  accountInactive: () => ({ code: 'forbidden', text: 'Your account is suspended or deleted.' }),
  gameNotNamed: () => ({
    code: 'validation_error',
    forAgents: 'Say which Game you mean: give its gameId or its slug.',
  }),
  unknownGame: ({ field, name }: { field: 'gameId' | 'slug'; name: string }) => ({
    code: 'not_found',
    forAgents: `No Game has the ${field} "${name}". Use the gameId or slug from the latest result for it.`,
    forPeople: 'This Game no longer exists. Pick another under My Games.',
  }),
  notOwner: ({ name }: { name: string }) => ({
    code: 'permission_denied',
    forAgents: `The Game "${name}" belongs to another account. Use a credential of that account, or name one of your own Games. If your person is invited to edit it, they must first accept under My Games.`,
    forPeople: 'This Game belongs to another account. Pick one under My Games.',
  }),
  ownerOnly: ({ name }: { name: string }) => ({
    code: 'permission_denied',
    forAgents: `You are an editor of "${name}". Only its owner sells, shares and deletes it, and manages its people. Ask them to do this.`,
    forPeople: 'You are an editor of this Game, and only its owner can do that. Ask them.',
  }),
  confined: ({ name }: { name: string }) => ({
    code: 'permission_denied',
    forAgents: `This token reaches only the Games that it created, and "${name}" is not one. Ask your person for a write token of their own.`,
  }),
  confinedInvitation: ({ name }: { name: string }) => ({
    code: 'permission_denied',
    forAgents: `This token came from a claim, and cannot invite editors to "${name}". Ask your person to do it on the Game's Sharing page.`,
  }),
  slugMismatch: ({ actual, given }: Record<'actual' | 'given', string>) => ({
    code: 'validation_error',
    forAgents: `The Game with that gameId has the slug "${actual}", not "${given}". Give only one of the two.`,
  }),
  gameSuspended: ({ slug, reason }: { slug: string; reason: string | undefined }) => ({
    code: 'validation_error',
    text: `The Game "${slug}" is suspended and cannot be changed or played. Ask the site's admins to restore it.`,
    details: { reason },
  }),
});
