const common = {
  // It loads the product once for each process. Jest's own runner does so for each file.
  runner: '<rootDir>/test/support/runner.js',
  setupFiles: [
    '<rootDir>/test/support/register-typescript.js',
    '<rootDir>/test/support/keep-pglite-compiled.js',
  ],
  modulePathIgnorePatterns: [
    '<rootDir>/dist',
    '<rootDir>/test/conformance',
    '<rootDir>/test/engines',
  ],
};

const withDatabase = {
  ...common,
  globalSetup: '<rootDir>/test/support/global-setup.js',
  globalTeardown: '<rootDir>/test/support/global-teardown.js',
};

/** The e2e files that take longest. `npm test` leaves them out, to end in ten minutes on a slow machine. */
const SLOW = [
  'account-settings',
  'accounts',
  'arguments',
  'backups',
  'catalogue',
  'classroom',
  'commands',
  'creator-app',
  'database-set-ups',
  'delivery',
  'editors',
  'events',
  'files',
  'game-commands',
  'html-quotas',
  'image-jobs',
  'images',
  'insights-simulation',
  'ledger',
  'mail',
  'matches',
  'moderation',
  'oauth-clients',
  'operability',
  'overload',
  'permissions',
  'playtest-queue',
  'policy',
  'ranks',
  'remixes',
  'request-limits',
  'sandboxes',
  'staging',
  'stats',
  'store',
  'stripe-check',
  'take-down',
  'time-limits',
  'two-processes',
].map((name) => `<rootDir>/test/e2e/${name}.spec.ts`);

export default {
  maxWorkers: 2,
  testSequencer: '<rootDir>/test/support/sequencer.js',
  // For each test and hook, and for loading a file. It is longer than the wait of `until`.
  testTimeout: 180_000,
  projects: [
    { ...common, displayName: 'unit', testMatch: ['<rootDir>/src/**/*.spec.ts'] },
    {
      ...withDatabase,
      displayName: 'e2e',
      testMatch: ['<rootDir>/test/e2e/**/*.spec.ts'],
      testPathIgnorePatterns: SLOW,
    },
    { ...withDatabase, displayName: 'slow', testMatch: SLOW },
    { ...withDatabase, displayName: 'browser', testMatch: ['<rootDir>/test/browser/**/*.spec.ts'] },
  ],
};
