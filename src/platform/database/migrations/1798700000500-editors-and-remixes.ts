import type { MigrationInterface, QueryRunner } from 'typeorm';

export class EditorsAndRemixes1798700000500 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE editors (
        game_id uuid REFERENCES games ON DELETE CASCADE,
        account_id uuid REFERENCES accounts ON DELETE CASCADE,
        expires_at timestamptz,
        PRIMARY KEY (game_id, account_id)
      );
      CREATE INDEX ON editors (account_id);

      CREATE TABLE remix_credits (
        game_id uuid REFERENCES games ON DELETE CASCADE,
        position integer,
        original_id uuid REFERENCES games ON DELETE SET NULL,
        creator_id uuid REFERENCES accounts ON DELETE SET NULL,
        title text NOT NULL,
        PRIMARY KEY (game_id, position)
      );
      CREATE INDEX ON remix_credits (original_id);
      CREATE INDEX ON remix_credits (creator_id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE remix_credits, editors');
  }
}
