import type { MigrationInterface, QueryRunner } from 'typeorm';

export class ReportsAndIssues1798200006000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE reports (
        id uuid PRIMARY KEY,
        game_id uuid NOT NULL REFERENCES games ON DELETE CASCADE,
        version_id uuid NOT NULL,
        reporter_id uuid REFERENCES accounts ON DELETE SET NULL,
        by_guest boolean NOT NULL,
        category text NOT NULL,
        description text NOT NULL,
        technical_details jsonb NOT NULL,
        status text NOT NULL,
        creator_note text,
        created_at timestamptz NOT NULL
      );
      CREATE INDEX ON reports (game_id, created_at);
      CREATE INDEX ON reports (reporter_id);

      CREATE TABLE issues (
        id uuid PRIMARY KEY,
        account_id uuid REFERENCES accounts ON DELETE SET NULL,
        game_id uuid REFERENCES games ON DELETE SET NULL,
        category text NOT NULL,
        severity text,
        title text NOT NULL,
        body text NOT NULL,
        context text,
        created_at timestamptz NOT NULL,
        closed_at timestamptz
      );
      CREATE INDEX ON issues (account_id);
      CREATE INDEX ON issues (game_id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE issues, reports');
  }
}
