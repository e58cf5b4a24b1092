import type { MigrationInterface, QueryRunner } from 'typeorm';

const TABLES = `
  CREATE TABLE leaderboards (
    id uuid PRIMARY KEY,
    game_id uuid NOT NULL REFERENCES games ON DELETE CASCADE,
    board_id text NOT NULL,
    name text NOT NULL,
    sort text NOT NULL,
    period text NOT NULL,
    position integer NOT NULL,
    UNIQUE (game_id, board_id)
  );

  CREATE SEQUENCE score_turns;

  CREATE TABLE board_entries (
    leaderboard_id uuid REFERENCES leaderboards ON DELETE CASCADE,
    period_key text,
    account_id uuid REFERENCES accounts ON DELETE CASCADE,
    sort_key double precision NOT NULL,
    turn bigint NOT NULL,
    PRIMARY KEY (leaderboard_id, period_key, account_id)
  );
  CREATE INDEX board_entries_rank_idx ON board_entries (leaderboard_id, period_key, sort_key, turn);
  CREATE INDEX ON board_entries (account_id);

  CREATE TABLE board_spans (
    leaderboard_id uuid REFERENCES leaderboards ON DELETE CASCADE,
    period_key text,
    sort_key double precision,
    turn bigint,
    entries integer NOT NULL,
    PRIMARY KEY (leaderboard_id, period_key, sort_key, turn)
  );

  CREATE TABLE held_scores (
    leaderboard_id uuid REFERENCES leaderboards ON DELETE CASCADE,
    period_key text,
    holder text,
    sort_key double precision NOT NULL,
    turn bigint NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (leaderboard_id, period_key, holder)
  );
  CREATE INDEX ON held_scores (holder);
  CREATE INDEX ON held_scores (expires_at)`;

// A place is (sort_key, turn). Its span is the last one that starts at or before it; a period's
// first span starts at -Infinity.
const SPAN_AT = `
  CREATE FUNCTION span_at(board uuid, period text, at_key float8, at_turn bigint)
  RETURNS SETOF board_spans LANGUAGE sql STABLE AS $$
    SELECT * FROM board_spans
    WHERE leaderboard_id = board AND period_key = period AND (sort_key, turn) <= (at_key, at_turn)
    ORDER BY sort_key DESC, turn DESC LIMIT 1
  $$`;

const RANK_AT = `
  CREATE FUNCTION rank_at(board uuid, period text, at_key float8, at_turn bigint)
  RETURNS integer LANGUAGE plpgsql STABLE AS $$
  DECLARE span board_spans := span_at(board, period, at_key, at_turn);
  BEGIN
    RETURN 1
      + (SELECT coalesce(sum(entries), 0) FROM board_spans
         WHERE leaderboard_id = board AND period_key = period AND (sort_key, turn) < (span.sort_key, span.turn))
      + (SELECT count(*) FROM board_entries
         WHERE leaderboard_id = board AND period_key = period
           AND (sort_key, turn) >= (span.sort_key, span.turn) AND (sort_key, turn) < (at_key, at_turn));
  END $$`;

// It counts the entries themselves, so it is right in any order and however often it runs.
const RECOUNT_SPAN = `
  CREATE FUNCTION recount_span(board uuid, period text, at_key float8, at_turn bigint)
  RETURNS void LANGUAGE plpgsql AS $$
  DECLARE span board_spans; following record; held integer;
  BEGIN
    SELECT coalesce(min(sort_key), 'Infinity') AS sort_key, coalesce(min(turn), 0) AS turn INTO following FROM (
      SELECT sort_key, turn FROM board_spans
      WHERE leaderboard_id = board AND period_key = period AND (sort_key, turn) > (at_key, at_turn)
      ORDER BY sort_key, turn LIMIT 1) AS first;
    LOOP
      span := span_at(board, period, at_key, at_turn);
      SELECT count(*) INTO held FROM board_entries
        WHERE leaderboard_id = board AND period_key = period
          AND (sort_key, turn) >= (span.sort_key, span.turn) AND (sort_key, turn) < (following.sort_key, following.turn);
      EXIT WHEN held >= 64 OR span.sort_key = '-Infinity';
      -- Too small to keep: its range joins the span before it.
      DELETE FROM board_spans
        WHERE (leaderboard_id, period_key, sort_key, turn) = (board, period, span.sort_key, span.turn);
    END LOOP;

    UPDATE board_spans SET entries = CASE WHEN held < 1024 THEN held ELSE 512 END
      WHERE (leaderboard_id, period_key, sort_key, turn) = (board, period, span.sort_key, span.turn);
    IF held >= 1024 THEN
      INSERT INTO board_spans
      SELECT board, period, sort_key, turn, least(512, held - ahead) FROM (
        SELECT sort_key, turn, row_number() OVER (ORDER BY sort_key, turn) - 1 AS ahead FROM board_entries
        WHERE leaderboard_id = board AND period_key = period
          AND (sort_key, turn) >= (span.sort_key, span.turn) AND (sort_key, turn) < (following.sort_key, following.turn)
      ) AS ranked WHERE ahead > 0 AND ahead % 512 = 0;
    END IF;
  END $$`;

// Triggers, because deleting an account removes its entries without asking the service.
const KEEP_SPANS = `
  CREATE FUNCTION keep_spans() RETURNS trigger LANGUAGE plpgsql AS $$
  DECLARE ladder record; touched record;
  BEGIN
    FOR ladder IN SELECT DISTINCT leaderboard_id AS board, period_key AS period FROM changed ORDER BY 1, 2 LOOP
      PERFORM FROM leaderboards WHERE id = ladder.board FOR NO KEY UPDATE;
      CONTINUE WHEN NOT FOUND;
      INSERT INTO board_spans VALUES (ladder.board, ladder.period, '-Infinity', 0, 0) ON CONFLICT DO NOTHING;
      FOR touched IN
        SELECT DISTINCT s.sort_key, s.turn FROM changed c, span_at(ladder.board, ladder.period, c.sort_key, c.turn) s
        WHERE c.leaderboard_id = ladder.board AND c.period_key = ladder.period ORDER BY 1, 2
      LOOP
        PERFORM recount_span(ladder.board, ladder.period, touched.sort_key, touched.turn);
      END LOOP;
    END LOOP;
    RETURN NULL;
  END $$;
  CREATE TRIGGER added AFTER INSERT ON board_entries
    REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION keep_spans();
  CREATE TRIGGER moved_from AFTER UPDATE ON board_entries
    REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION keep_spans();
  CREATE TRIGGER moved_to AFTER UPDATE ON board_entries
    REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION keep_spans();
  CREATE TRIGGER removed AFTER DELETE ON board_entries
    REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION keep_spans()`;

export class Leaderboards1798200003000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const sql of [TABLES, SPAN_AT, RANK_AT, RECOUNT_SPAN, KEEP_SPANS]) await runner.query(sql);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP FUNCTION keep_spans, recount_span, rank_at, span_at CASCADE;
      DROP TABLE held_scores, board_spans, board_entries, leaderboards;
      DROP SEQUENCE score_turns;
    `);
  }
}
