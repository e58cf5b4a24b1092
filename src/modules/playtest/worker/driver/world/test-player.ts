import type { TestPlayer } from '../../../../../browser/playtest-protocol.js';

/** As on the site, all guests share one id. */
export function testPlayer(index: number, isGuest = false): TestPlayer {
  if (isGuest) return { id: 'guest', displayName: 'Guest', isGuest };
  return index === 0
    ? { id: 'playtester', displayName: 'Tester', isGuest }
    : { id: `playtester-${index + 1}`, displayName: `Tester ${index + 1}`, isGuest };
}
