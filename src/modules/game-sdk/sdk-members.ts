export const SDK_VERSION = 1;

/** Everything a Game can reach under `MiraDock`, as dotted paths. Any other name is an error. */
export const SDK_MEMBERS: readonly string[] = [
  'version',
  'ready',
  'gameplayStart',
  'gameplayStop',
  'on',
  'requestFullscreen',
  'getPlayer',
  'requestSignIn',
  'storage',
  'storage.get',
  'storage.set',
  'storage.remove',
  'leaderboards',
  'leaderboards.submit',
  'leaderboards.top',
  'leaderboards.aroundMe',
  'report',
  'snapshot',
];
