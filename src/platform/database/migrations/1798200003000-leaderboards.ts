import type { MigrationInterface } from 'typeorm';

export class Leaderboards1798200003000 implements MigrationInterface {
  async up(): Promise<void> {}

  async down(): Promise<void> {}
}
