import type { MigrationInterface, QueryRunner } from 'typeorm';

export class ForgivingSearch1798600005000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    // The costs keep the planner on the indexes, so that it never runs these functions on every row.
    await runner.query(`
      CREATE FUNCTION near_keys(words tsvector) RETURNS text[] LANGUAGE plpgsql IMMUTABLE STRICT COST 10000 AS $$
      BEGIN
        RETURN ARRAY(
          SELECT substr(word, 2, at - 2) || substr(word, at + 1)
          FROM unnest(tsvector_to_array(words)) AS word, generate_series(2, length(word) + 1) AS at
          WHERE left(word, 1) IN ('^', '#') AND length(word) BETWEEN 5 AND 41);
      END $$;
      CREATE INDEX games_near_idx ON games USING gin (near_keys(search_words)) WITH (fastupdate = off)
        WHERE status = 'published' AND access_mode = 'everyone';

      CREATE FUNCTION name_words(one text, other text) RETURNS text[] LANGUAGE plpgsql IMMUTABLE STRICT COST 10000 AS $$
      BEGIN
        RETURN array_remove(regexp_split_to_array(lower(one || ' ' || other), '[[:space:]._-]+'), '');
      END $$;
      CREATE INDEX accounts_name_idx ON accounts USING gin (name_words(display_name, username)) WITH (fastupdate = off);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP FUNCTION near_keys, name_words CASCADE');
  }
}
