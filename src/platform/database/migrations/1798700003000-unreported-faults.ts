import type { MigrationInterface, QueryRunner } from 'typeorm';

export class UnreportedFaults1798700003000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE matches ADD unreported_faults jsonb');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE matches DROP unreported_faults');
  }
}
