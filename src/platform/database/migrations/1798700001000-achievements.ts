import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Achievements1798700001000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE achievements (
        id uuid PRIMARY KEY,
        game_id uuid REFERENCES games ON DELETE CASCADE,
        key text NOT NULL,
        name text NOT NULL,
        description text,
        secret boolean NOT NULL,
        rules_only boolean NOT NULL,
        position integer,
        holders integer NOT NULL DEFAULT 0,
        UNIQUE (game_id, key)
      );
      CREATE TABLE unlocks (
        achievement_id uuid REFERENCES achievements ON DELETE CASCADE,
        account_id uuid REFERENCES accounts ON DELETE CASCADE,
        unlocked_at timestamptz NOT NULL,
        is_counted boolean NOT NULL DEFAULT false,
        PRIMARY KEY (achievement_id, account_id)
      );
      CREATE INDEX unlocks_account_idx ON unlocks (account_id, unlocked_at);
      CREATE INDEX unlocks_uncounted_idx ON unlocks (achievement_id) WHERE NOT is_counted;
      CREATE TABLE hidden_showcases (account_id uuid PRIMARY KEY REFERENCES accounts ON DELETE CASCADE);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE hidden_showcases, unlocks, achievements');
  }
}
