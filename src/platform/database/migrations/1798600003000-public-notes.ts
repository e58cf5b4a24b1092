import type { MigrationInterface, QueryRunner } from 'typeorm';

export class PublicNotes1798600003000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- Release 0.1 told Creators that players never see notes. The default keeps that promise, for
      -- the notes that are stored and for those that its processes write during an upgrade.
      ALTER TABLE releases ADD notes_state text NOT NULL DEFAULT 'private',
        ADD is_withdrawn boolean NOT NULL DEFAULT false;
      CREATE INDEX releases_shown_idx ON releases (game_id, id)
        WHERE notes_state = 'public' AND NOT is_withdrawn;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE releases DROP notes_state, DROP is_withdrawn;
      DELETE FROM reviews WHERE pending_changes ? 'notes' AND pending_changes - 'notes' = '{}';
      UPDATE reviews SET pending_changes = pending_changes - 'notes';
    `);
  }
}
