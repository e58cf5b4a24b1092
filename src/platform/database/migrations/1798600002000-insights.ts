import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Insights1798600002000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE game_players ADD first_version_id uuid, ADD first_device text;
      ALTER TABLE plays ADD device text, ADD browser text, ADD cohort jsonb, ADD observed jsonb,
        ADD observed_sequence integer NOT NULL DEFAULT 0, ADD counted jsonb,
        ADD is_counted boolean NOT NULL DEFAULT true;
      CREATE INDEX plays_uncounted_idx ON plays (game_id) WHERE NOT is_counted;

      CREATE TABLE insight_days (
        game_id uuid NOT NULL REFERENCES games ON DELETE CASCADE,
        day date NOT NULL,
        version_id uuid NOT NULL,
        device text NOT NULL,
        tally jsonb NOT NULL,
        error_signatures text[] NOT NULL,
        PRIMARY KEY (game_id, day, version_id, device)
      );
      CREATE INDEX ON insight_days (day);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE insight_days;
      ALTER TABLE plays DROP device, DROP browser, DROP cohort, DROP observed, DROP observed_sequence,
        DROP counted, DROP is_counted;
      ALTER TABLE game_players DROP first_version_id, DROP first_device;
    `);
  }
}
