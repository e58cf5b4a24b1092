import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { prepared } from '../../platform/database/prepared.js';
import { COUNTED_DAYS } from '../plays/activity/day-counts.js';
import type { Achievement } from './achievement.entity.js';

/** `holders` here includes the unlocks that wait to be counted. */
export type CountedAchievement = Omit<Achievement, 'gameId'> & { isUnlocked: boolean };

// It counts only the last few minutes' unlocks, so its cost does not grow with the Game's players.
const SHARES = prepared(`
  SELECT id, key, name, description, secret, rules_only AS "rulesOnly", position,
    holders + (SELECT count(*)::int FROM unlocks WHERE achievement_id = a.id AND NOT is_counted) AS holders,
    (SELECT true FROM unlocks WHERE achievement_id = a.id AND account_id = $2) IS TRUE AS "isUnlocked",
    (SELECT coalesce(sum(new_accounts), 0)::int FROM ${COUNTED_DAYS} WHERE game_id = $1) AS accounts
  FROM achievements a WHERE game_id = $1 ORDER BY position, key`);

/** Reads a Game's achievements, how many have each and which one account has, in one statement. */
@Injectable()
export class SharesReadModel {
  constructor(private readonly database: Database) {}

  async read(
    gameId: string,
    accountId: string | null = null,
  ): Promise<{ achievements: CountedAchievement[]; players: number }> {
    const achievements = await this.database.query<CountedAchievement & { accounts: number }>(
      SHARES,
      [gameId, accountId],
    );
    // A guest's unlocks can reach an account that has not played the Game itself.
    const players = Math.max(0, ...achievements.flatMap((one) => [one.accounts, one.holders]));
    return { achievements, players };
  }
}
