import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Sharing1798700000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE games ADD allows_embeds boolean NOT NULL DEFAULT true,
        ADD allows_remixes boolean NOT NULL DEFAULT false;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE games DROP allows_embeds, DROP allows_remixes');
  }
}
