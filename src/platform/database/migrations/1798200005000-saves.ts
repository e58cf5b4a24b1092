import type { MigrationInterface } from 'typeorm';

export class Saves1798200005000 implements MigrationInterface {
  async up(): Promise<void> {}

  async down(): Promise<void> {}
}
