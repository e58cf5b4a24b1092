import type { Board } from '../../browser/player-api.js';

interface BoardChange {
  was: Board;
  /** Undefined for a removed board. */
  now: Board | undefined;
  entries: number;
}

/** What a change does to scores that players already have. */
export function warningsAbout({ was, now, entries }: BoardChange): string[] {
  if (entries === 0) return [];
  const board = `Board "${was.boardId}"`;
  const its = `its ${entries} ${entries === 1 ? 'entry' : 'entries'}`;
  if (!now) return [`${board} was removed, and ${its} deleted.`];
  return [
    now.sort !== was.sort &&
      `${board} changed its sort from ${was.sort} to ${now.sort} and kept ${its}, each a player's best by the old sort. Use a new boardId to start afresh.`,
    now.period !== was.period &&
      `${board} changed its period from ${was.period} to ${now.period} and kept ${its}. Players see only scores made while it was ${now.period}; changing it back shows the others again.`,
  ].filter((warning) => warning !== false);
}
