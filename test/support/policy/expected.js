// Who may do what in each state, written out by hand so that it shares no logic with the product.

export const ACTORS = ['guest', 'stranger', 'member', 'buyer', 'admin', 'owner', 'tester'];

const ALL = ACTORS.join(' ');
const SIGNED_IN = 'stranger member buyer admin owner';

/** A state that is left out allows nobody. */
const open = (who) => ({ published: who, unlisted: who, paid: who });
const up = (who) => ({ ...open(who), members: who, draft: who, inReview: who });
const down = (who) => ({ suspended: who, ownerSuspended: who, ownerDeleted: who });

const keepsPlaying = {
  ...open(ALL),
  paid: 'buyer admin owner tester',
  members: 'member admin owner tester',
  draft: 'owner tester',
  inReview: 'owner tester',
};

export const EXPECTED = {
  listed: { published: ALL, paid: ALL },
  autoCover: { published: ALL, paid: ALL, members: ALL },
  /** Away from the test link, a tester is a guest. */
  sees: {
    ...open(ALL),
    members: 'member admin owner',
    draft: 'owner',
    inReview: 'owner',
    ...down('admin'),
    suspended: 'admin owner',
  },
  seesCover: {
    ...up(ALL),
    ...down('admin'),
    suspended: 'admin owner',
    inReviewOwnerSuspended: 'admin',
  },
  seesScreenshot: up(ALL),
  keepsPlaying,
  playsForReal: { ...open(ALL), paid: 'buyer admin owner', members: 'member admin owner' },
  opensPlay: { ...keepsPlaying, ...down('admin'), inReviewOwnerSuspended: 'admin' },
  /** The paywall shows the title to those who cannot play. */
  opensPage: { ...keepsPlaying, ...down('admin'), inReviewOwnerSuspended: 'admin', paid: ALL },
  openToGuests: { published: ALL, unlisted: ALL },
  previews: up('owner'),
  inspects: { ...down('admin'), inReview: 'admin', inReviewOwnerSuspended: 'admin' },
  approves: { inReview: 'admin' },
  snapshots: up('owner tester'),
  buysAccess: { paid: 'stranger member' },
  reads: { ...up('owner'), suspended: 'owner' },
  changes: up('owner'),
  seesAsMember: { ...open('member'), members: 'member' },
  seesAsBuyer: open('buyer'),
  seesAsReporter: open('stranger'),
  seesAsAgent: {
    ...open(SIGNED_IN),
    members: 'member admin owner',
    draft: 'owner',
    inReview: 'owner',
    ...down('admin'),
    suspended: 'admin owner',
  },
  administers: {
    ...up('admin'),
    ...down('admin'),
    deleted: 'admin',
    inReviewOwnerSuspended: 'admin',
  },
};
