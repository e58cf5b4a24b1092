import { keyOf } from '../host/achievements/key.js';
import type { CallHandlers } from '../host/calls.js';
import { matchHandlers } from '../host/matches/match-handlers.js';
import { stepOf } from '../host/tracked-step.js';
import type { PlaytestPageData } from '../playtest-protocol.js';
import { readShare } from '../shared-params.js';
import type { DriverLink } from './driver-link.js';
import { mockLeaderboards } from './mocks/leaderboards.js';
import { assertSignedIn, mockPlayer } from './mocks/player.js';
import { mockRooms } from './mocks/rooms.js';
import { mockStore } from './mocks/store.js';

const noop = () => undefined;

/** Answers every SDK call with no server. What the players share is asked of the driver. */
export function mockHandlers(data: PlaytestPageData, driver: DriverLink): CallHandlers {
  return {
    ready: noop,
    gameplayStart: noop,
    gameplayStop: noop,
    requestFullscreen: noop,
    tip: () => {
      assertSignedIn(data.player);
    },
    track: (args) => void stepOf(args),
    report: noop,
    share: (args) => void readShare(args),
    getParams: () => data.params ?? {},
    snapshot: () => ({ accepted: false }),
    'achievements.unlock': ([key]) => driver.ask('unlock', keyOf(key)),
    'achievements.list': () => driver.ask('achievements'),
    ...mockPlayer(data),
    ...mockLeaderboards(driver),
    ...mockStore(data),
    ...mockRooms(driver),
    ...matchHandlers({
      enter: (wish) => driver.ask('enterMatch', wish),
      open: (matchId) => driver.ask('openMatch', matchId),
      move: (move) => driver.ask('move', move),
      resign: (matchId) => driver.ask('resign', matchId),
      mine: () => driver.ask('ownMatches'),
    }),
  };
}
