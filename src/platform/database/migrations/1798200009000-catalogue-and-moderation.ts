import type { MigrationInterface, QueryRunner } from 'typeorm';

const PUBLIC = `status = 'published' AND access_mode = 'everyone'`;

export class CatalogueAndModeration1798200009000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- The one rule for every public listing. A Game that awaits its first approval is a draft.
      CREATE VIEW listed_games AS
        SELECT g.id, slug, title, genre_tags, cover_image_url, search_words, popularity,
          published_at, updated_at, owner_id, display_name AS owner_name
        FROM games g JOIN accounts a ON a.id = owner_id
        WHERE ${PUBLIC} AND suspended_at IS NULL;
      CREATE INDEX games_new_idx ON games (published_at DESC, id) WHERE ${PUBLIC};
      CREATE INDEX games_popular_idx ON games (popularity DESC, published_at DESC, id) WHERE ${PUBLIC};
      CREATE INDEX games_search_idx ON games USING gin (search_words) WITH (fastupdate = off) WHERE ${PUBLIC};
      CREATE INDEX games_played_idx ON games (id) WHERE popularity > 0;
      CREATE INDEX ON game_days (day);

      CREATE TABLE reviews (
        game_id uuid PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        status text NOT NULL,
        pending_changes jsonb NOT NULL,
        reason text,
        requested_at timestamptz NOT NULL
      );

      CREATE TABLE abuse_reports (
        id uuid PRIMARY KEY,
        game_id uuid NOT NULL,
        game_slug text NOT NULL,
        owner_id uuid NOT NULL,
        category text NOT NULL,
        description text NOT NULL,
        created_at timestamptz NOT NULL,
        closed_at timestamptz
      );

      CREATE TABLE audit_entries (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        actor text NOT NULL,
        action text NOT NULL,
        subject text NOT NULL,
        subject_id uuid NOT NULL,
        reason text,
        created_at timestamptz NOT NULL
      );

      CREATE TABLE mail_addresses (
        account_id uuid PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
        address text NOT NULL
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE mail_addresses, audit_entries, abuse_reports, reviews;
      DROP INDEX games_new_idx, games_popular_idx, games_search_idx, games_played_idx, game_days_day_idx;
      DROP VIEW listed_games;
    `);
  }
}
