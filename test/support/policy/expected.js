// Who may do what in each state, written out by hand so that it shares no logic with the product.

export const ACTORS = [
  'guest',
  'stranger',
  'member',
  'buyer',
  'admin',
  'owner',
  'editor',
  'tester',
];

const ALL = ACTORS.join(' ');
const SIGNED_IN = 'stranger member buyer admin owner editor';

/** A state that is left out allows nobody. */
const open = (who) => ({ published: who, unlisted: who, paid: who, unshared: who });
const up = (who) => ({ ...open(who), members: who, draft: who, inReview: who });
const down = (who) => ({ suspended: who, ownerSuspended: who, ownerDeleted: who });

const keepsPlaying = {
  ...open(ALL),
  paid: 'buyer admin owner editor tester',
  members: 'member admin owner editor tester',
  draft: 'owner editor tester',
  inReview: 'owner editor tester',
};

export const EXPECTED = {
  listed: { published: ALL, unshared: ALL, paid: ALL },
  autoCover: { published: ALL, unshared: ALL, paid: ALL, members: ALL },
  /** Away from the test link, a tester is a guest. */
  sees: {
    ...open(ALL),
    members: 'member admin owner editor',
    draft: 'owner editor',
    inReview: 'owner editor',
    ...down('admin'),
    suspended: 'admin owner editor',
  },
  seesCover: {
    ...up(ALL),
    ...down('admin'),
    suspended: 'admin owner editor',
    inReviewOwnerSuspended: 'admin',
  },
  seesScreenshot: up(ALL),
  keepsPlaying,
  playsForReal: {
    ...open(ALL),
    paid: 'buyer admin owner editor',
    members: 'member admin owner editor',
  },
  opensPlay: { ...keepsPlaying, ...down('admin'), inReviewOwnerSuspended: 'admin' },
  /** The paywall shows the title to those who cannot play. */
  opensPage: { ...keepsPlaying, ...down('admin'), inReviewOwnerSuspended: 'admin', paid: ALL },
  openToGuests: { published: ALL, unshared: ALL, unlisted: ALL },
  /** A tester comes with their test link. */
  embedded: { ...up('tester'), published: ALL, unlisted: ALL },
  describedForEmbeds: { published: ALL, unlisted: ALL },
  previews: up('owner editor'),
  seenByGuests: open(ALL),
  inspects: { ...down('admin'), inReview: 'admin', inReviewOwnerSuspended: 'admin' },
  approves: { inReview: 'admin' },
  snapshots: up('owner editor tester'),
  buysAccess: { paid: 'stranger member' },
  reads: { ...up('owner editor'), suspended: 'owner editor' },
  changes: up('owner editor'),
  owns: { ...up('owner'), suspended: 'owner' },
  manages: up('owner'),
  leaves: { ...up('editor'), suspended: 'editor' },
  /** The stranger has an invitation, which gives them nothing until they accept it. */
  seesInvitation: { ...up('stranger'), suspended: 'stranger' },
  answersInvitation: { ...up('stranger'), ...down('stranger'), inReviewOwnerSuspended: 'stranger' },
  /** Remixes are on, and they take a credential and the right to play. */
  remixes: {
    ...open(SIGNED_IN),
    paid: 'buyer admin owner editor',
    members: 'member admin owner editor',
    draft: 'owner editor',
    inReview: 'owner editor',
    unshared: 'owner',
  },
  keepsOnShelf: { ...open(SIGNED_IN), members: 'member admin owner editor' },
  adoptsPlayed: open(SIGNED_IN),
  seesAsMember: { ...open('member'), members: 'member' },
  seesAsBuyer: open('buyer'),
  seesAsReporter: open('stranger'),
  seesAsAgent: {
    ...open(SIGNED_IN),
    members: 'member admin owner editor',
    draft: 'owner editor',
    inReview: 'owner editor',
    ...down('admin'),
    suspended: 'admin owner editor',
  },
  administers: {
    ...up('admin'),
    ...down('admin'),
    deleted: 'admin',
    inReviewOwnerSuspended: 'admin',
  },
};
