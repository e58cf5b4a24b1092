import { Injectable } from '@nestjs/common';
import { normalizeIp } from '@nestjs/throttler';
import type { Device } from '../../../browser/observed-play.js';
import type { Likes } from '../../../browser/player-api.js';
import { Clock, utcDay } from '../../../platform/clock.js';
import { Database } from '../../../platform/database/database.js';
import { prepared } from '../../../platform/database/prepared.js';
import { retryDeadlock, violates } from '../../../platform/database/violates.js';
import { PolicyErrors } from '../../policy/policy.errors.js';
import type { Play } from '../access/play.js';
import { PlayerIdsService } from '../access/player-ids.service.js';
import { PlayErrors } from '../plays.errors.js';
import { browserOf } from './observed-play.js';

/** One customer of an internet provider can have this much of IPv6. */
const NETWORK_BITS = 48;

// `player` and `visitor` have a row only at the first play of the day. Whoever returns is taken out
// of the day on which they were last seen. The day's own row is only made here, and never updated.
const START = prepared(`
  WITH player AS (
    INSERT INTO game_players AS p (game_id, player_key, first_day, last_day, first_version_id, first_device)
    SELECT $2::uuid, $7, $6::date, $6, $3::uuid, $9::text WHERE NOT EXISTS (SELECT FROM plays WHERE id = $1)
    ON CONFLICT (game_id, player_key) DO UPDATE SET previous_day = p.last_day, last_day = $6 WHERE p.last_day < $6
    RETURNING first_day, previous_day, first_version_id, first_device
  ), play AS (
    INSERT INTO plays (id, game_id, version_id, by_guest, started_at, seconds, device, browser, is_counted, cohort)
    VALUES ($1, $2, $3, $4::uuid IS NULL, $5, 0, $9, $10, $9 IS NULL, (
      SELECT jsonb_build_object('day', first_day, 'versionId', first_version_id, 'device', first_device, 'age', $6 - first_day)
      FROM player WHERE $6 - first_day IN (0, 1, 7) AND first_device IS NOT NULL))
    ON CONFLICT DO NOTHING RETURNING by_guest
  ), visitor AS (
    INSERT INTO game_visitors AS v (game_id, visitor_key, last_day) SELECT $2, $8, $6 FROM play
    ON CONFLICT (game_id, visitor_key) DO UPDATE SET previous_day = v.last_day, last_day = $6 WHERE v.last_day < $6
    RETURNING previous_day
  ), latest AS (
    INSERT INTO last_plays (game_id, account_id, version_id, played_at) SELECT $2, $4, $3, $5 FROM play WHERE NOT by_guest
    ON CONFLICT (game_id, account_id) DO UPDATE SET version_id = $3, played_at = $5
  ), today AS (
    INSERT INTO game_days (game_id, day, plays, guest_plays, seconds, new_accounts, last_seen, last_seen_returning)
    SELECT $2, $6, 0, 0, 0, 0, 0, 0 FROM play WHERE NOT EXISTS (SELECT FROM game_days WHERE game_id = $2 AND day = $6)
    ON CONFLICT DO NOTHING
  ), counted AS (
    INSERT INTO game_day_changes (game_id, day, plays, guest_plays, new_accounts, last_seen, last_seen_returning, visitors)
    SELECT $2, $6, 1, by_guest::int, (SELECT count(*) FROM player WHERE previous_day IS NULL AND NOT by_guest),
      (SELECT count(*) FROM player), (SELECT count(previous_day) FROM player), (SELECT count(*) FROM visitor) FROM play
    UNION ALL SELECT $2, previous_day, 0, 0, 0, -1, -(first_day < previous_day)::int, 0 FROM player WHERE previous_day IS NOT NULL
    UNION ALL SELECT $2, previous_day, 0, 0, 0, 0, 0, -1 FROM visitor WHERE previous_day IS NOT NULL
  )
  SELECT coalesce((SELECT likes FROM like_counts WHERE game_id = $2), 0) AS likes,
    EXISTS (SELECT FROM likes WHERE game_id = $2 AND account_id = $4) AS liked`);

/** Records the start of each real play. Repeating a call changes nothing. */
@Injectable()
export class PlayLogService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly playerIds: PlayerIdsService,
  ) {}

  /** One statement, which also reads the Likes for the page. */
  async start(
    play: Play,
    guest: { id: string; ip: string },
    { device, userAgent }: { device?: Device; userAgent?: string } = {},
  ): Promise<Likes> {
    if (play.preview) return { likes: 0, liked: false };
    const { id, game, versionId, account } = play;
    const startedAt = this.clock.now();
    const digest = (name: string) => this.playerIds.anonymousId(game.id, name);
    const parameters = [
      id,
      game.id,
      versionId,
      account?.id ?? null,
      startedAt,
      utcDay(startedAt),
      account?.id ?? digest(`guest ${guest.id}`),
      digest(`visitor ${account?.id ?? normalizeIp(guest.ip, NETWORK_BITS)}`),
      device ?? null,
      browserOf(userAgent),
    ];
    try {
      return (await retryDeadlock(() => this.database.query<Likes>(START, parameters)))[0] as Likes;
    } catch (error) {
      const lacks = (column: string) =>
        ['plays', 'game_players', 'last_plays'].some((table) =>
          violates(error, `${table}_${column}_fkey`),
        );
      if (lacks('game_id')) throw PolicyErrors.noSuchGame();
      throw lacks('account_id') ? PlayErrors.playEnded() : error;
    }
  }
}
