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

// Grants each claim as many of its "wanted" requests as all of its allowances have room for.
// A bucket is just the time at which it is full again. A rolling window keeps a running total with
// each use, so what it holds is one subtraction, however high the limit.
// The settings keep plans made for near-empty tables from being used on full ones.
const TAKE_ALLOWANCES = `
  CREATE FUNCTION take_allowances(claims jsonb, now_ms bigint)
  RETURNS TABLE (granted int, refused_index int, reset_at_ms double precision)
  LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
  DECLARE
    claim jsonb;
    wanted int;
    one jsonb;
    k text; quota bigint; window_ms bigint; burst bigint;
    held_total bigint; held_ms numeric; step numeric; reset_ms numeric;
    rooms numeric[]; totals bigint[]; expiries numeric[];
  BEGIN
    -- All at once and in one order, so that two processes cannot deadlock.
    PERFORM pg_advisory_xact_lock(id) FROM (
      SELECT DISTINCT hashtextextended(key #>> '{}', 0) AS id
      FROM jsonb_path_query(claims, '$[*].allowances[*].key') AS key ORDER BY id) AS locks;

    FOR c IN 0..jsonb_array_length(claims) - 1 LOOP
      claim := claims -> c -> 'allowances';
      wanted := claims -> c -> 'wanted';
      granted := wanted;
      refused_index := NULL;
      reset_at_ms := NULL;

      FOR i IN 0..jsonb_array_length(claim) - 1 LOOP
        one := claim -> i;
        k := one ->> 'key'; quota := one -> 'limit'; window_ms := one -> 'windowMs'; burst := one -> 'burst';
        SELECT total, expires_ms INTO held_total, held_ms FROM allowances WHERE key = k;
        totals[i] := coalesce(held_total, 0);
        expiries[i] := greatest(held_ms, now_ms);
        IF burst IS NULL THEN
          rooms[i] := quota - coalesce((
            SELECT held_total - total_before FROM allowance_uses
            WHERE key = k AND expires_ms > now_ms ORDER BY expires_ms, total_before LIMIT 1), 0);
        ELSE
          step := window_ms::numeric / quota;
          rooms[i] := div((quota + burst) * step - (expiries[i] - now_ms), step);
        END IF;
        granted := greatest(0, least(granted, rooms[i]));
      END LOOP;

      FOR i IN 0..jsonb_array_length(claim) - 1 LOOP
        one := claim -> i;
        k := one ->> 'key'; quota := one -> 'limit'; window_ms := one -> 'windowMs'; burst := one -> 'burst';
        step := window_ms::numeric / quota;
        IF granted > 0 THEN
          IF burst IS NULL THEN
            expiries[i] := greatest(ceil(expiries[i]), now_ms + window_ms);
            INSERT INTO allowance_uses VALUES (k, expiries[i], totals[i], totals[i] + granted);
          ELSE
            expiries[i] := expiries[i] + granted * step;
          END IF;
          totals[i] := totals[i] + granted;
          INSERT INTO allowances VALUES (k, totals[i], expiries[i])
            ON CONFLICT (key) DO UPDATE SET total = excluded.total, expires_ms = excluded.expires_ms;
        END IF;

        CONTINUE WHEN granted = wanted OR rooms[i] > granted;
        IF burst IS NULL THEN
          SELECT expires_ms INTO reset_ms FROM allowance_uses
            WHERE key = k AND expires_ms > now_ms AND total_after > totals[i] - quota
            ORDER BY expires_ms, total_before LIMIT 1;
        ELSE
          reset_ms := ceil(expiries[i] - (quota + burst - 1) * step);
        END IF;
        IF reset_at_ms IS NULL OR reset_ms > reset_at_ms THEN
          reset_at_ms := reset_ms;
          refused_index := i;
        END IF;
      END LOOP;
      RETURN NEXT;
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
