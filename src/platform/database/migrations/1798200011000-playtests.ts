import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Playtests1798200011000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE UNLOGGED TABLE playtests (
        id uuid PRIMARY KEY,
        account_id uuid NOT NULL,
        is_started boolean NOT NULL DEFAULT false,
        task text NOT NULL,
        html bytea NOT NULL,
        outcome text,
        expires_at timestamptz NOT NULL
      );

      CREATE UNLOGGED TABLE playtest_workers (id uuid PRIMARY KEY, expires_at timestamptz NOT NULL);

      CREATE TABLE cover_attempts (version_id uuid PRIMARY KEY REFERENCES versions ON DELETE CASCADE);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE cover_attempts, playtest_workers, playtests');
  }
}
