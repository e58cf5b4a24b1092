import type { Actor } from '../../platform/actor.js';
import type { Game } from '../games/game.entity.js';
import { GUEST_FACTS } from './access-facts.js';
import type { AccessFacts } from './access-facts.js';

// The one place that decides whether an actor may do something to a Game. `rules.read-model.ts` has the
// same rules for listings, and a test holds the two together.

export type Denial =
  /** The actor must not learn that the Game exists. */
  | 'hidden'
  | 'membersOnly'
  | 'notBought'
  | 'notOwner'
  | 'ownerOnly'
  | 'confined'
  | 'confinedInvitation'
  | 'suspended'
  | 'noEmbeds'
  | 'noRemixes'
  | 'actorInvalid';

/** Returns nothing if the action is allowed. */
type Rule = (actor: Actor, facts: AccessFacts) => Denial | undefined;

const unless = <Given extends Denial>(isAllowed: boolean, denial: Given) =>
  isAllowed ? undefined : denial;

/** Suspending an account suspends its Games too. */
export const isSuspended = ({ game, owner }: AccessFacts) =>
  game.status === 'suspended' || owner.isSuspended;

/** The token came from a claim, so it may be a stranger's. */
const isConfined = (actor: Actor) => actor.kind === 'agent' && actor.isConfined;

export function ownership(
  actor: Actor,
  game: Pick<Game, 'ownerId' | 'createdWith'>,
): 'notOwner' | 'confined' | undefined {
  if (!('accountId' in actor) || actor.accountId !== game.ownerId) return 'notOwner';
  const isItsOwn = actor.kind === 'agent' && actor.credentialId === game.createdWith;
  return unless(!isConfined(actor) || isItsOwn, 'confined');
}

const isOwner = (actor: Actor, { game }: AccessFacts) => ownership(actor, game) === undefined;

/** Editors act for the owner, so they stop when the owner is suspended or gone. */
const read: Rule = (actor, facts) => {
  const denial = ownership(actor, facts.game);
  if (denial !== 'notOwner' || !facts.actor.isEditor || facts.owner.isSuspended) return denial;
  return unless(!isConfined(actor), 'confined');
};

/** The owner or an editor. */
const isOnTeam = (actor: Actor, facts: AccessFacts) => read(actor, facts) === undefined;

const change: Rule = (actor, facts) =>
  read(actor, facts) ?? unless(!isSuspended(facts), 'suspended');

const own: Rule = (actor, facts) =>
  read(actor, facts) ?? unless(isOwner(actor, facts), 'ownerOnly');

const manage: Rule = (actor, facts) => own(actor, facts) ?? change(actor, facts);

const see: Rule = (actor, facts) => {
  const {
    game,
    actor: { isAdmin, isMember },
  } = facts;
  if (isOnTeam(actor, facts)) return undefined;
  if (game.status === 'draft') return 'hidden';
  if (isAdmin) return undefined;
  if (isSuspended(facts)) return 'hidden';
  return unless(game.accessMode === 'everyone' || isMember, 'membersOnly');
};

const buy: Rule = (actor, facts) => (isSuspended(facts) ? 'hidden' : see(actor, facts));

const play: Rule = (actor, facts) => {
  const { isAdmin, hasAccess } = facts.actor;
  return (
    buy(actor, facts) ??
    unless(!facts.hasPaywall || hasAccess || isAdmin || isOnTeam(actor, facts), 'notBought')
  );
};

const remix: Rule = (actor, facts) => {
  if (isOwner(actor, facts)) return play(actor, facts);
  // What its person has bought or is a member of is beyond a confined token's reach.
  const known = isConfined(actor) ? { ...facts, actor: GUEST_FACTS } : facts;
  return play(actor, known) ?? unless(facts.game.allowsRemixes, 'noRemixes');
};

const autoCover: Rule = (_actor, facts) =>
  unless(facts.game.status === 'published' && !isSuspended(facts), 'hidden');

const RULES = {
  /** Find it in public listings and search engines. */
  list: (actor, facts) =>
    autoCover(actor, facts) ?? unless(facts.game.accessMode === 'everyone', 'hidden'),
  /** Learn its title and description, and report it. */
  see,
  /** Fetch one of its images. Link previews send no cookie, so a draft's images rely on their random URLs. */
  seeCover: (actor, facts) =>
    unless(!isSuspended(facts) || isOnTeam(actor, facts) || facts.actor.isAdmin, 'hidden'),
  /** Pay for something in it. */
  buy,
  /** Play its live version for real. */
  play,

  /** Show it inside another site. The actor there is a guest, who must also be allowed to `play`. */
  embed: (actor, facts) => buy(actor, facts) ?? unless(facts.game.allowsEmbeds, 'noEmbeds'),
  /** Copy its live version into a draft of one's own. */
  remix,
  /** Play any of its versions, on scratch data. A test link is only ever made for its own Game. */
  preview: (actor, facts) =>
    unless(!isSuspended(facts) && (actor.kind === 'tester' || isOnTeam(actor, facts)), 'hidden'),
  /** Set its picture from inside a play. An unclaimed sandbox's tester may not, as no person answers for it. */
  snapshot: (actor, facts) =>
    actor.kind === 'tester'
      ? unless(!facts.owner.isSandbox && !isSuspended(facts), 'notOwner')
      : change(actor, facts),

  /** Read its settings, source, statistics and reports. */
  read,
  /** Change its HTML, text, images and boards, and answer its reports. */
  edit: change,
  /** Run one of its stored versions in a worker's browser. */
  playtest: change,
  /** See who its members and editors are, and remove an editor. */
  own,
  /** Sell things in it, choose its members, say how it may be shared, and delete it or its versions. */
  manage,
  /** Invite an editor. That would let whoever holds a confined token stay after it is revoked. */
  invite: (actor, facts) =>
    manage(actor, facts) ?? unless(!isConfined(actor), 'confinedInvitation'),

  /** Play it as an admin, on scratch data, to decide on a review or a suspension. */
  inspect: (_actor, facts) => {
    const isTakenDown = isSuspended(facts) && facts.game.status !== 'draft';
    return unless(facts.actor.isAdmin && (facts.isInReview || isTakenDown), 'hidden');
  },
  /** Approve what waits for review. */
  approve: (_actor, facts) =>
    unless(facts.actor.isAdmin, 'hidden') ?? unless(!isSuspended(facts), 'suspended'),
  /** Have a worker run it, unasked, to take a cover picture. */
  autoCover,
} satisfies Record<string, Rule>;

export type Action = keyof typeof RULES;

export const ACTIONS = Object.keys(RULES) as Action[];

export function denialOf(actor: Actor, action: Action, facts: AccessFacts): Denial | undefined {
  return facts.actor.isValid ? RULES[action](actor, facts) : 'actorInvalid';
}
