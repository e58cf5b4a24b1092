import type { MigrationInterface, QueryRunner } from 'typeorm';

export class OauthAndSandboxes1798200008000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE connections (
        id uuid PRIMARY KEY,
        account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
        client_name text NOT NULL,
        destination text NOT NULL,
        can_write boolean NOT NULL,
        created_at timestamptz NOT NULL,
        last_used_at timestamptz
      );
      CREATE INDEX ON connections (account_id);

      CREATE TABLE oauth_records (
        kind text,
        id_hash text,
        connection_id uuid REFERENCES connections ON DELETE CASCADE,
        payload text NOT NULL,
        consumed_at timestamptz,
        expires_at timestamptz,
        PRIMARY KEY (kind, id_hash)
      );
      CREATE INDEX ON oauth_records (connection_id);
      CREATE INDEX ON oauth_records (expires_at);

      ALTER TABLE accounts ADD is_sandbox boolean NOT NULL DEFAULT false;
      ALTER TABLE mcp_tokens ADD expires_at timestamptz, ADD is_confined boolean NOT NULL DEFAULT false;
      ALTER TABLE games ADD created_with uuid;

      CREATE TABLE sandboxes (
        id uuid PRIMARY KEY,
        claim_token_hash text NOT NULL UNIQUE,
        code_hash text UNIQUE,
        code_expires_at timestamptz,
        claimed_at timestamptz,
        expires_at timestamptz NOT NULL
      );
      CREATE INDEX ON sandboxes (expires_at);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE sandboxes, oauth_records, connections;
      ALTER TABLE games DROP created_with;
      ALTER TABLE mcp_tokens DROP expires_at, DROP is_confined;
      ALTER TABLE accounts DROP is_sandbox;
    `);
  }
}
