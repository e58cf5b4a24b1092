import { Injectable } from '@nestjs/common';
import type { ListedAchievement, ResponseOf } from '../../browser/player-api.js';
import { Clock } from '../../platform/clock.js';
import { repeatWhileFull } from '../../platform/database/batches.js';
import { Database } from '../../platform/database/database.js';
import { ScheduledJob } from '../../platform/queue/scheduled-job.decorator.js';
import { toStorable } from '../../platform/text.js';
import type { Play } from '../plays/access/play.js';
import type { Achievement } from './achievement.entity.js';
import { AchievementErrors } from './achievements.errors.js';
import { listed } from './listed.js';
import { SharesReadModel } from './shares.read-model.js';

type Found = Pick<Achievement, 'key' | 'name' | 'description' | 'rulesOnly'> & { isNew: boolean };

// The lock is the one that the foreign key would take. Taking it first skips a row that is being deleted.
const UNLOCK = `
  WITH found AS (
    SELECT * FROM achievements WHERE game_id = $1 AND key = ANY($2) AND position IS NOT NULL
    ORDER BY id FOR KEY SHARE
  ), added AS (
    INSERT INTO unlocks (achievement_id, account_id, unlocked_at)
    SELECT id, $3, $4 FROM found WHERE $3::uuid IS NOT NULL AND ($5 OR NOT rules_only)
    ON CONFLICT DO NOTHING RETURNING achievement_id
  )
  SELECT key, name, description, rules_only AS "rulesOnly", id IN (SELECT achievement_id FROM added) AS "isNew" FROM found`;

const COUNT = `
  WITH marked AS (
    UPDATE unlocks SET is_counted = true WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM unlocks WHERE NOT is_counted LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED)) RETURNING achievement_id
  ), added AS (
    UPDATE achievements SET holders = holders + sums.count
    FROM (SELECT achievement_id, count(*) FROM marked GROUP BY 1) AS sums WHERE id = achievement_id)
  SELECT count(*)::int = $1 AS "isFull" FROM marked`;

/** Whose unlocks are stored. A guest's stay in their browser, and a preview's in its page. */
const holderIn = ({ preview, account }: Play) => (preview ? null : (account?.id ?? null));

/** What players have unlocked. */
@Injectable()
export class UnlocksService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly shares: SharesReadModel,
  ) {}

  async unlock(play: Play, key: string): Promise<ResponseOf<'achievements/unlock'>> {
    const accountId = holderIn(play);
    const [found] = await this.add(play.game.id, [toStorable(key)], accountId, 'page');
    if (!found) throw AchievementErrors.unknownAchievement({ key });
    if (found.rulesOnly) throw AchievementErrors.rulesOnly({ key });
    return { name: found.name, description: found.description, isNew: found.isNew || !accountId };
  }

  /** For a Game's rules. It returns the keys that the Game lacks, and with no account does only that. */
  async grant(gameId: string, keys: string[], accountId: string | null): Promise<string[]> {
    const found = await this.add(gameId, keys, accountId, 'rules');
    return keys.filter((key) => !found.some((one) => one.key === key));
  }

  /** `held` is what a guest's or a preview's page says that its player has. */
  async list(play: Play, held: string[]): Promise<ListedAchievement[]> {
    const accountId = holderIn(play);
    const { achievements, players } = await this.shares.read(play.game.id, accountId);
    return achievements.flatMap((one) => {
      const isClaimed = !accountId && one.position !== null && held.includes(one.key);
      const unlocked = one.isUnlocked || isClaimed;
      if (one.position === null && !unlocked) return [];
      // A guest's word opens only what their page could unlock anyway.
      const isRevealed = one.isUnlocked || (isClaimed && (!one.rulesOnly || !!play.preview));
      const share = players > 0 ? one.holders / players : null;
      return listed(one, { unlocked, isRevealed, share });
    });
  }

  /** An unlock is marked and added in one statement, so no reader counts it twice or misses it. */
  @ScheduledJob('count-unlocks')
  async countUnlocks(): Promise<void> {
    await repeatWhileFull((size) => this.database.query(COUNT, [size]));
  }

  private add(gameId: string, keys: string[], accountId: string | null, by: 'page' | 'rules') {
    const parameters = [gameId, keys, accountId, this.clock.now(), by === 'rules'];
    return this.database.query<Found>(UNLOCK, parameters);
  }
}
