import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Screenshots1798600001000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE screenshots (
        secret_hash text PRIMARY KEY,
        account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
        game_id uuid REFERENCES games ON DELETE CASCADE,
        hash text NOT NULL REFERENCES blobs,
        expires_at timestamptz NOT NULL
      );
      CREATE INDEX ON screenshots (account_id);
      CREATE INDEX ON screenshots (game_id);
      CREATE INDEX ON screenshots (hash);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE screenshots');
  }
}
