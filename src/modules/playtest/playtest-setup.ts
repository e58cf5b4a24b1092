import type { PlaytestSetup, RoomLimits } from '../../browser/playtest-protocol.js';
import type { Settings } from '../../platform/config/settings.js';

export const roomLimitsOf = (settings: Settings): RoomLimits => ({
  messageBytes: settings.LIMIT_ROOM_MESSAGE_BYTES,
  messagesPerSecond: settings.LIMIT_ROOM_MESSAGES_PER_SECOND,
  stateBytes: settings.LIMIT_ROOM_STATE_BYTES,
  stateChangesPerSecond: settings.LIMIT_ROOM_STATE_CHANGES_PER_SECOND,
  awaySeconds: settings.LIMIT_ROOM_AWAY_SECONDS,
});

/** For HTML that is not stored as a Game. */
export const setupWithoutGame = (settings: Settings): PlaytestSetup => ({
  boards: null,
  offers: [],
  minPlayers: 1,
  maxPlayers: 4,
  saveLimitBytes: settings.LIMIT_SAVE_BYTES,
  roomLimits: roomLimitsOf(settings),
  scoresPerMinute: settings.LIMIT_SCORES_PER_MINUTE,
});
