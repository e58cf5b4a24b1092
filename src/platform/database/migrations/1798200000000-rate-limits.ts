import type { MigrationInterface, QueryRunner } from 'typeorm';

// UNLOGGED: a request should not wait for the disk to be counted. A database crash forgets the counts.
const TABLES = `
  CREATE UNLOGGED TABLE allowances (
    key text PRIMARY KEY,
    total bigint NOT NULL,
    expires_ms numeric NOT NULL
  );
  CREATE UNLOGGED TABLE allowance_uses (
    key text NOT NULL,
    expires_ms bigint NOT NULL,
    total_before bigint NOT NULL,
    total_after bigint NOT NULL,
    PRIMARY KEY (key, expires_ms, total_before)
  )`;

// Grants as many of "wanted" requests as every allowance has room for.
// A bucket is just the time at which it is full again. A rolling window keeps a running total with
// each use, so what it holds is one subtraction, however high the limit.
const TAKE_ALLOWANCES = `
  CREATE FUNCTION take_allowances(
    keys text[], limits bigint[], windows_ms bigint[], bursts bigint[], wanted int, now_ms bigint,
    OUT granted int, OUT refused_index int, OUT reset_at_ms double precision
  ) LANGUAGE plpgsql AS $$
  DECLARE
    held allowances;
    rooms numeric[];
    totals bigint[];
    expiries numeric[];
    step numeric;
    reset_ms numeric;
  BEGIN
    granted := wanted;
    FOR i IN 1..cardinality(keys) LOOP
      SELECT * INTO held FROM allowances WHERE key = keys[i] FOR UPDATE;
      IF NOT FOUND THEN
        INSERT INTO allowances AS a VALUES (keys[i], 0, now_ms)
          ON CONFLICT (key) DO UPDATE SET total = a.total RETURNING * INTO held;
      END IF;
      totals[i] := held.total;
      expiries[i] := greatest(held.expires_ms, now_ms);
      IF bursts[i] IS NULL THEN
        rooms[i] := limits[i] - coalesce((
          SELECT held.total - total_before FROM allowance_uses
          WHERE key = keys[i] AND expires_ms > now_ms ORDER BY expires_ms, total_before LIMIT 1), 0);
      ELSE
        step := windows_ms[i]::numeric / limits[i];
        rooms[i] := div((limits[i] + bursts[i]) * step - (expiries[i] - now_ms), step);
      END IF;
      granted := greatest(0, least(granted, rooms[i]));
    END LOOP;

    FOR i IN 1..cardinality(keys) LOOP
      step := windows_ms[i]::numeric / limits[i];
      IF granted > 0 THEN
        IF bursts[i] IS NULL THEN
          expiries[i] := greatest(ceil(expiries[i]), now_ms + windows_ms[i]);
          INSERT INTO allowance_uses VALUES (keys[i], expiries[i], totals[i], totals[i] + granted);
        ELSE
          expiries[i] := expiries[i] + granted * step;
        END IF;
        totals[i] := totals[i] + granted;
        UPDATE allowances SET total = totals[i], expires_ms = expiries[i] WHERE key = keys[i];
      END IF;

      CONTINUE WHEN granted = wanted OR rooms[i] > granted;
      IF bursts[i] IS NULL THEN
        SELECT expires_ms INTO reset_ms FROM allowance_uses
          WHERE key = keys[i] AND expires_ms > now_ms AND total_after > totals[i] - limits[i]
          ORDER BY expires_ms, total_before LIMIT 1;
      ELSE
        reset_ms := ceil(expiries[i] - (limits[i] + bursts[i] - 1) * step);
      END IF;
      IF reset_at_ms IS NULL OR reset_ms > reset_at_ms THEN
        reset_at_ms := reset_ms;
        refused_index := i - 1;
      END IF;
    END LOOP;
  END $$`;

export class RateLimits1798200000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TABLES);
    await runner.query(TAKE_ALLOWANCES);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP FUNCTION take_allowances; DROP TABLE allowance_uses, allowances');
  }
}
