import type { Board } from '../../../browser/player-api.js';
import { DAY, utcDay } from '../../../platform/clock.js';
import type { Leaderboard } from '../leaderboard.entity.js';
import { LeaderboardErrors } from '../leaderboards.errors.js';

/** The period that `time` is in, for each kind of board. */
export function periodKeysAt(time: Date): Record<Board['period'], string> {
  const monday = new Date(time.getTime() - ((time.getUTCDay() + 6) % 7) * DAY);
  return { alltime: 'alltime', weekly: `weekly ${utcDay(monday)}`, daily: `daily ${utcDay(time)}` };
}

/** The key of the board's period that `date` is in. With no date, it is the current period. */
export function periodKeyOn({ period }: Leaderboard, date: string | undefined, now: Date): string {
  const current = periodKeysAt(now)[period];
  if (date === undefined) return current;
  if (period === 'alltime') throw LeaderboardErrors.noPeriods();
  const asked = periodKeysAt(new Date(date))[period];
  if (asked > current) throw LeaderboardErrors.periodNotBegun({ date, today: utcDay(now) });
  return asked;
}

/** For the key of a day or a week. */
export const firstDayOf = (periodKey: string) => periodKey.slice(-10);

export function daysOf({ period }: Leaderboard, periodKey: string) {
  const from = firstDayOf(periodKey);
  return { from, to: period === 'weekly' ? utcDay(new Date(Date.parse(from) + 6 * DAY)) : from };
}

/** Whether the board's current period may hold a score that no rules have checked. */
export function hasBrowserScores({ browserScoreOn, period }: Leaderboard, now: Date): boolean {
  return (
    !!browserScoreOn && periodKeysAt(new Date(browserScoreOn))[period] === periodKeysAt(now)[period]
  );
}
