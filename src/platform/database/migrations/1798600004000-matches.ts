import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLES = `
  CREATE TABLE matches (
    id uuid PRIMARY KEY,
    game_id uuid NOT NULL REFERENCES games ON DELETE CASCADE,
    version_id uuid NOT NULL,
    code text NOT NULL UNIQUE,
    is_preview boolean NOT NULL,
    is_daily boolean NOT NULL,
    pool text,
    revision integer NOT NULL,
    terms json NOT NULL,
    secrets json NOT NULL,
    standing jsonb NOT NULL,
    status text NOT NULL,
    last_moves json NOT NULL,
    deadline timestamptz,
    moved_at timestamptz NOT NULL,
    finished_at timestamptz,
    expires_at timestamptz NOT NULL
  ) WITH (fillfactor = 80);
  CREATE INDEX matches_version_idx ON matches (game_id, version_id, status);
  CREATE INDEX matches_finished_idx ON matches (game_id, finished_at) WHERE finished_at IS NOT NULL;
  CREATE UNIQUE INDEX matches_pool_key ON matches (pool) WHERE pool IS NOT NULL;
  CREATE INDEX matches_deadline_idx ON matches (deadline) WHERE deadline IS NOT NULL;
  CREATE INDEX ON matches (expires_at);

  CREATE TABLE match_seats (
    match_id uuid NOT NULL REFERENCES matches ON DELETE CASCADE,
    number integer NOT NULL,
    game_id uuid NOT NULL,
    holder text NOT NULL,
    account_id uuid REFERENCES accounts ON DELETE CASCADE,
    address text,
    is_open boolean NOT NULL,
    daily_on date,
    joined_at timestamptz NOT NULL,
    PRIMARY KEY (match_id, number)
  );
  CREATE INDEX match_seats_holder_idx ON match_seats (holder, game_id, joined_at);
  CREATE INDEX match_seats_open_idx ON match_seats (holder, game_id) WHERE is_open;
  CREATE UNIQUE INDEX match_seats_daily_key ON match_seats (holder, game_id, daily_on) WHERE daily_on IS NOT NULL;
  CREATE INDEX match_seats_address_idx ON match_seats (address) WHERE address IS NOT NULL;
  CREATE INDEX ON match_seats (account_id);

  CREATE TABLE match_actions (
    match_id uuid NOT NULL REFERENCES matches ON DELETE CASCADE,
    step integer NOT NULL,
    action json NOT NULL,
    at timestamptz NOT NULL,
    PRIMARY KEY (match_id, step)
  );

  ALTER TABLE versions ADD rules jsonb;
  ALTER TABLE plays ADD server_errors jsonb;
  ALTER TABLE leaderboards ADD browser_score_on date;
  UPDATE leaderboards SET browser_score_on = (now() AT TIME ZONE 'UTC')::date
    WHERE id IN (SELECT leaderboard_id FROM board_spans)`;

// Functions, so that a score still takes one statement, whose plans are kept.
const FUNCTIONS = `
  CREATE FUNCTION boards_of_rules(game uuid, previewed uuid) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
  BEGIN
    IF previewed IS NULL THEN
      RETURN coalesce((SELECT rules -> 'boards' FROM versions WHERE game_id = game AND state = 'live'), '[]');
    END IF;
    RETURN coalesce((SELECT rules -> 'boards' FROM versions WHERE id = previewed), '[]');
  END $$;

  CREATE FUNCTION submit_browser_score(game uuid, board_name text, period_keys jsonb, score float8,
    account uuid, held_by text, held_until timestamptz, previewed uuid, today date)
  RETURNS TABLE (best float8, is_new_best boolean, rank integer, in_period text) LANGUAGE plpgsql AS $$
  BEGIN
    IF boards_of_rules(game, previewed) @> to_jsonb(board_name) THEN RETURN; END IF;
    SELECT * INTO best, is_new_best, rank, in_period
      FROM submit_score(game, board_name, period_keys, score, account, held_by, held_until);
    IF NOT FOUND THEN RETURN; END IF;
    IF is_new_best AND account IS NOT NULL THEN
      UPDATE leaderboards SET browser_score_on = today
        WHERE game_id = game AND board_id = board_name AND browser_score_on IS DISTINCT FROM today;
    END IF;
    RETURN NEXT;
  END $$`;

export class Matches1798600004000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const sql of [TABLES, FUNCTIONS]) await runner.query(sql);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP FUNCTION submit_browser_score, boards_of_rules;
      DROP TABLE match_actions, match_seats, matches;
      ALTER TABLE versions DROP rules;
      ALTER TABLE plays DROP server_errors;
      ALTER TABLE leaderboards DROP browser_score_on;
    `);
  }
}
