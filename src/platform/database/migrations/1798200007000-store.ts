import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Store1798200007000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE skus (
        id uuid PRIMARY KEY,
        game_id uuid NOT NULL REFERENCES games ON DELETE CASCADE,
        sku text NOT NULL,
        name text NOT NULL,
        description text,
        kind text NOT NULL,
        price_cents integer NOT NULL,
        sort_order integer NOT NULL,
        position integer NOT NULL,
        state text NOT NULL,
        UNIQUE (game_id, sku)
      );

      CREATE TABLE monetizations (
        game_id uuid PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        donations boolean NOT NULL,
        shop boolean NOT NULL
      );

      CREATE SEQUENCE stripe_readings;

      CREATE TABLE payout_accounts (
        account_id uuid PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
        stripe_account_id text NOT NULL UNIQUE,
        state text NOT NULL,
        reading bigint NOT NULL,
        checked_at timestamptz NOT NULL
      );

      CREATE TABLE purchases (
        id uuid PRIMARY KEY,
        game_id uuid NOT NULL REFERENCES games ON DELETE RESTRICT,
        sku_id uuid NOT NULL REFERENCES skus ON DELETE RESTRICT,
        buyer_id uuid REFERENCES accounts ON DELETE SET NULL,
        kind text NOT NULL,
        name text NOT NULL,
        state text NOT NULL,
        spend_key text,
        amount_cents integer NOT NULL,
        fee_cents integer NOT NULL,
        refunded_cents integer NOT NULL,
        disputed_cents integer NOT NULL,
        stripe_account_id text NOT NULL,
        checkout_id text UNIQUE,
        payment_id text UNIQUE,
        reading bigint NOT NULL,
        created_at timestamptz NOT NULL,
        paid_at timestamptz,
        next_check_at timestamptz,
        UNIQUE (sku_id, buyer_id, spend_key)
      );
      CREATE UNIQUE INDEX purchases_owned_once_key ON purchases (sku_id, buyer_id)
        WHERE state = 'paid' AND kind = 'item';
      CREATE UNIQUE INDEX purchases_access_once_key ON purchases (game_id, buyer_id)
        WHERE state = 'paid' AND kind = 'access';
      CREATE INDEX ON purchases (game_id, paid_at);
      CREATE INDEX ON purchases (buyer_id, game_id);
      CREATE INDEX ON purchases (next_check_at);

      CREATE TABLE test_purchases (
        id uuid PRIMARY KEY,
        game_id uuid NOT NULL REFERENCES games ON DELETE CASCADE,
        sku_id uuid NOT NULL REFERENCES skus ON DELETE CASCADE,
        buyer_id text NOT NULL,
        spend_key text,
        paid_at timestamptz NOT NULL,
        UNIQUE (sku_id, buyer_id, spend_key)
      );
      CREATE INDEX ON test_purchases (game_id, buyer_id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE test_purchases, purchases, payout_accounts, monetizations, skus;
      DROP SEQUENCE stripe_readings;
    `);
  }
}
