export const SDK_VERSION = 1;

/** Each call and value under `MiraDock`, as a dotted path. Any other name is an error. */
export const SDK_MEMBERS: readonly string[] = [
  'version',
  'ready',
  'gameplayStart',
  'gameplayStop',
  'on',
  'requestFullscreen',
  'getPlayer',
  'requestSignIn',
  'storage.get',
  'storage.set',
  'storage.remove',
  'leaderboards.submit',
  'leaderboards.top',
  'leaderboards.aroundMe',
  'store.list',
  'store.purchase',
  'store.entitlements',
  'store.consume',
  'rooms.create',
  'rooms.join',
  'rooms.quickMatch',
  'tip',
  'report',
  'snapshot',
];
