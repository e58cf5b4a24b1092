import type { MigrationInterface, QueryRunner } from 'typeorm';

export class MembersAndPlays1798200002000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE members (
        game_id uuid REFERENCES games ON DELETE CASCADE,
        account_id uuid REFERENCES accounts ON DELETE CASCADE,
        added_at timestamptz NOT NULL,
        PRIMARY KEY (game_id, account_id)
      );
      CREATE INDEX ON members (account_id);

      CREATE TABLE plays (
        id uuid PRIMARY KEY,
        game_id uuid NOT NULL REFERENCES games ON DELETE CASCADE,
        version_id uuid NOT NULL,
        by_guest boolean NOT NULL,
        started_at timestamptz NOT NULL,
        seconds integer NOT NULL
      );
      CREATE INDEX ON plays (game_id);
      CREATE INDEX ON plays (started_at);

      CREATE TABLE game_players (
        game_id uuid REFERENCES games ON DELETE CASCADE,
        player_key text,
        first_day date NOT NULL,
        last_day date NOT NULL,
        PRIMARY KEY (game_id, player_key)
      );

      CREATE TABLE game_days (
        game_id uuid REFERENCES games ON DELETE CASCADE,
        day date,
        plays integer NOT NULL,
        guest_plays integer NOT NULL,
        seconds bigint NOT NULL,
        new_accounts integer NOT NULL,
        last_seen integer NOT NULL,
        last_seen_returning integer NOT NULL,
        PRIMARY KEY (game_id, day)
      );

      CREATE TABLE likes (
        game_id uuid REFERENCES games ON DELETE CASCADE,
        account_id uuid REFERENCES accounts ON DELETE CASCADE,
        PRIMARY KEY (game_id, account_id)
      );
      CREATE INDEX ON likes (account_id);

      CREATE TABLE like_counts (
        game_id uuid PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        likes integer NOT NULL
      );
      CREATE FUNCTION count_likes() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        IF TG_OP = 'INSERT' THEN
          INSERT INTO like_counts AS c VALUES (NEW.game_id, 1)
            ON CONFLICT (game_id) DO UPDATE SET likes = c.likes + 1;
        ELSE
          -- While a Game is being deleted its count is about to go too.
          UPDATE like_counts SET likes = likes - 1
            WHERE game_id = OLD.game_id AND EXISTS (SELECT FROM games WHERE id = OLD.game_id);
        END IF;
        RETURN NULL;
      END $$;
      CREATE TRIGGER count_likes AFTER INSERT OR DELETE ON likes
        FOR EACH ROW EXECUTE FUNCTION count_likes();
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE like_counts, likes, game_days, game_players, plays, members;
      DROP FUNCTION count_likes;
    `);
  }
}
