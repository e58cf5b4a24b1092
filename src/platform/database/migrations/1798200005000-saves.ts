import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Saves1798200005000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE saves (
        game_id uuid REFERENCES games ON DELETE CASCADE,
        account_id uuid REFERENCES accounts ON DELETE CASCADE,
        entries text NOT NULL,
        PRIMARY KEY (game_id, account_id)
      );
      CREATE INDEX ON saves (account_id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE saves');
  }
}
