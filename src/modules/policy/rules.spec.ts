import fc from 'fast-check';
import { GUEST } from '../../platform/actor.js';
import { ACCESS_MODES, GAME_STATUSES } from '../games/game.entity.js';
import { ACTIONS, denialOf, isSuspended } from './rules.js';

const ids = fc.constantFrom('a', 'b');
const actors = fc.oneof(
  fc.constant(GUEST),
  fc.record({ kind: fc.constant('tester'), credentialId: ids }),
  fc.record({ kind: fc.constant('person'), accountId: ids }),
  fc.record({
    kind: fc.constant('agent'),
    accountId: ids,
    credentialId: ids,
    isConfined: fc.boolean(),
  }),
);
const flags = (...names) => Object.fromEntries(names.map((name) => [name, fc.boolean()]));
const anyFacts = fc.record({
  game: fc.record({
    ownerId: ids,
    createdWith: ids,
    status: fc.constantFrom(...GAME_STATUSES),
    accessMode: fc.constantFrom(...ACCESS_MODES),
    ...flags('allowsEmbeds', 'allowsRemixes'),
  }),
  owner: fc.record(flags('isSandbox', 'isSuspended')),
  actor: fc.record(flags('isValid', 'isAdmin', 'isMember', 'isEditor', 'hasAccess', 'isBuyer')),
  ...flags('hasPaywall', 'isInReview'),
});

/** `check` gets the actions that are allowed. */
function always(check) {
  const property = fc.property(actors, anyFacts, (actor, facts) => {
    check(
      ACTIONS.filter((action) => !denialOf(actor, action, facts)),
      actor,
      facts,
    );
  });
  fc.assert(property, { seed: 12, numRuns: 3000 });
}

test('a suspended Game can only be looked at, and only by its owner, its editors and admins', () => {
  always((allowed, actor, facts) => {
    if (!isSuspended(facts)) return;
    const isInsider =
      facts.actor.isAdmin || facts.actor.isEditor || actor.accountId === facts.game.ownerId;
    expect(isInsider ? ['see', 'seeCover', 'read', 'own', 'inspect'] : []).toEqual(
      expect.arrayContaining(allowed),
    );
  });
});

test('an actor whose account or link has ended may do nothing', () => {
  always((allowed, _actor, facts) => facts.actor.isValid || expect(allowed).toEqual([]));
});

test('only the owner and editors read or change a Game, and a confined token only its own', () => {
  always((allowed, actor, { game, owner, actor: { isEditor } }) => {
    if (!allowed.some((action) => ['read', 'edit', 'manage', 'own', 'playtest'].includes(action)))
      return;
    const needsOwner =
      allowed.includes('manage') ||
      allowed.includes('own') ||
      owner.isSuspended ||
      actor.isConfined;
    if (needsOwner || !isEditor) expect(actor.accountId).toBe(game.ownerId);
    if (actor.isConfined) expect(actor.credentialId).toBe(game.createdWith);
  });
});

test.each([
  ['list', 'see'],
  ['play', 'buy'],
  ['buy', 'see'],
  ['edit', 'read'],
  ['manage', 'edit'],
  ['invite', 'manage'],
  ['remix', 'play'],
  ['embed', 'see'],
])('whoever may %s a Game may %s it', (action, implied) => {
  always((allowed) => allowed.includes(action) && expect(allowed).toContain(implied));
});
