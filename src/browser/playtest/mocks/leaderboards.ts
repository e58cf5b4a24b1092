import { boardIdOf, scoreOf } from '../../host/boards/leaderboards.js';
import type { HandlersFor } from '../../host/calls.js';
import type { PlaytestSetup } from '../../playtest-protocol.js';
import { SdkError } from '../../sdk-error.js';
import type { DriverLink } from '../driver-link.js';

export function mockLeaderboards(
  { boards }: PlaytestSetup,
  driver: DriverLink,
): HandlersFor<'leaderboards'> {
  function boardOf(given: unknown) {
    const boardId = boardIdOf(given).slice(0, 100);
    const board = boards
      ? boards.find((known) => known.boardId === boardId)
      : ({ boardId, sort: 'desc' } as const);
    if (board) return board;
    throw new SdkError(
      'not_found',
      'This Game has no such leaderboard. Define it with set_game_leaderboards.',
    );
  }
  const standings = ([boardId]: unknown[]) => driver.ask('standings', boardOf(boardId).boardId);
  return {
    'leaderboards.top': standings,
    'leaderboards.aroundMe': standings,
    'leaderboards.submit'([given, score]) {
      const { boardId, sort } = boardOf(given);
      return driver.ask('submit', boardId, scoreOf(score), sort);
    },
  };
}
