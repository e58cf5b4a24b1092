import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AccountsAndGames1798200001000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE accounts (
        id uuid PRIMARY KEY,
        username text NOT NULL UNIQUE,
        display_name text NOT NULL,
        is_admin boolean NOT NULL,
        suspended_at timestamptz,
        created_at timestamptz NOT NULL
      );

      CREATE TABLE passwords (
        account_id uuid PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
        hash text NOT NULL
      );

      CREATE TABLE sign_ins (
        secret_hash text PRIMARY KEY,
        account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
        expires_at timestamptz NOT NULL
      );
      CREATE INDEX ON sign_ins (account_id);
      CREATE INDEX ON sign_ins (expires_at);

      CREATE TABLE mcp_tokens (
        id uuid PRIMARY KEY,
        account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
        name text NOT NULL,
        kind text NOT NULL,
        secret_hash text NOT NULL UNIQUE,
        ending text NOT NULL,
        created_at timestamptz NOT NULL,
        last_used_at timestamptz
      );
      CREATE INDEX ON mcp_tokens (account_id);

      CREATE TABLE games (
        id uuid PRIMARY KEY,
        owner_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
        slug text NOT NULL UNIQUE,
        title text NOT NULL,
        description text,
        genre_tags text[] NOT NULL,
        cover_image_url text,
        orientation text NOT NULL,
        min_players integer NOT NULL,
        max_players integer NOT NULL,
        status text NOT NULL,
        access_mode text NOT NULL,
        created_at timestamptz NOT NULL,
        updated_at timestamptz NOT NULL,
        published_at timestamptz,
        suspension jsonb,
        search_words tsvector NOT NULL,
        popularity integer NOT NULL DEFAULT 0,
        CONSTRAINT games_players_check CHECK (min_players <= max_players)
      );
      CREATE INDEX ON games (owner_id);

      CREATE TABLE former_slugs (
        slug text PRIMARY KEY,
        game_id uuid NOT NULL REFERENCES games ON DELETE CASCADE
      );
      CREATE INDEX ON former_slugs (game_id);

      CREATE TABLE versions (
        id uuid PRIMARY KEY,
        game_id uuid NOT NULL REFERENCES games ON DELETE CASCADE,
        state text NOT NULL,
        html bytea NOT NULL,
        byte_size integer NOT NULL,
        sdk_version integer NOT NULL,
        is_restored boolean NOT NULL DEFAULT false,
        created_at timestamptz NOT NULL
      );
      CREATE INDEX ON versions (game_id);
      CREATE UNIQUE INDEX versions_current_key ON versions (game_id, state) WHERE state <> 'archived';

      CREATE TABLE staged_changes (
        game_id uuid PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        metadata jsonb NOT NULL,
        updated_at timestamptz NOT NULL
      );

      CREATE TABLE html_writes (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
        written_at timestamptz NOT NULL
      );
      CREATE INDEX ON html_writes (account_id, written_at);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE html_writes, staged_changes, versions, former_slugs, games,
        mcp_tokens, sign_ins, passwords, accounts
    `);
  }
}
