import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Rooms1798200010000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    // Unlogged, since a room is not worth a wait for the disk. A crash of the database ends them all.
    await runner.query(`
      CREATE UNLOGGED TABLE rooms (
        id uuid PRIMARY KEY,
        game_id uuid NOT NULL REFERENCES games ON DELETE CASCADE,
        version_id uuid NOT NULL,
        is_preview boolean NOT NULL,
        is_public boolean NOT NULL,
        code text NOT NULL,
        min_players integer NOT NULL,
        max_players integer NOT NULL,
        host_id uuid,
        state text NOT NULL,
        revision integer NOT NULL,
        UNIQUE (game_id, code)
      );

      CREATE UNLOGGED TABLE room_seats (
        id uuid PRIMARY KEY,
        room_id uuid NOT NULL REFERENCES rooms ON DELETE CASCADE,
        number integer NOT NULL,
        key_hash text NOT NULL UNIQUE,
        holder text NOT NULL,
        visitor jsonb NOT NULL,
        epoch integer NOT NULL,
        server_id uuid,
        away_until timestamptz,
        UNIQUE (room_id, number)
      );
      CREATE INDEX ON room_seats (holder);
      CREATE INDEX ON room_seats (server_id);
      CREATE INDEX ON room_seats (away_until);

      CREATE UNLOGGED TABLE room_servers (id uuid PRIMARY KEY, expires_at timestamptz NOT NULL);

      -- For Socket.IO's PostgreSQL adapter, which puts here what is too large for NOTIFY.
      CREATE UNLOGGED TABLE socket_io_attachments (
        id bigserial PRIMARY KEY,
        created_at timestamptz NOT NULL DEFAULT now(),
        payload bytea NOT NULL
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE socket_io_attachments, room_servers, room_seats, rooms');
  }
}
