import type { MigrationInterface, QueryRunner } from 'typeorm';

const PUBLIC = `status = 'published' AND access_mode = 'everyone'`;

export class PlayersHome1798700002000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE games ADD phone_checked_version_id uuid, ADD phone_problem text;
      CREATE INDEX games_phone_new_idx ON games ((phone_problem IS NOT NULL), published_at DESC, id)
        WHERE ${PUBLIC};
      CREATE INDEX games_phone_popular_idx ON games ((phone_problem IS NOT NULL), popularity DESC, published_at DESC, id)
        WHERE ${PUBLIC};

      CREATE TABLE last_plays (
        game_id uuid NOT NULL REFERENCES games ON DELETE CASCADE,
        account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
        version_id uuid NOT NULL,
        played_at timestamptz,
        PRIMARY KEY (game_id, account_id)
      );
      -- Nobody recorded which version these players had, so only later releases are new to them.
      INSERT INTO last_plays
        SELECT p.game_id, account_id, v.id, last_day::timestamp AT TIME ZONE 'UTC'
        FROM game_players p JOIN versions v ON v.game_id = p.game_id AND v.state = 'live'
        WHERE account_id IS NOT NULL;
      CREATE INDEX ON last_plays (account_id, played_at);

      ALTER TABLE likes ADD liked_at timestamptz NOT NULL DEFAULT now(), ADD version_id uuid;
      DROP INDEX likes_account_id_idx;
      CREATE INDEX ON likes (account_id, liked_at, game_id);

      ALTER TABLE reports ADD has_new_answer boolean NOT NULL DEFAULT false;
      CREATE INDEX reports_answered_idx ON reports (reporter_id) WHERE has_new_answer;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE reports DROP has_new_answer;
      ALTER TABLE likes DROP liked_at, DROP version_id;
      CREATE INDEX ON likes (account_id);
      DROP TABLE last_plays;
      ALTER TABLE games DROP phone_checked_version_id, DROP phone_problem;
    `);
  }
}
