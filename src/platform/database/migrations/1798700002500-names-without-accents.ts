import type { MigrationInterface, QueryRunner } from 'typeorm';

const NAME = `one || ' ' || other`;

const nameWordsOf = (text: string) => `
  CREATE OR REPLACE FUNCTION name_words(one text, other text) RETURNS text[] LANGUAGE plpgsql IMMUTABLE STRICT COST 10000 AS $$
  BEGIN
    RETURN array_remove(regexp_split_to_array(lower(${text}), '[[:space:]._-]+'), '');
  END $$;
  REINDEX INDEX accounts_name_idx`;

export class NamesWithoutAccents1798700002500 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    // In another encoding `normalize` fails, and so would every sign-up.
    const [{ encoding }] = await runner.manager.query<[{ encoding: string }]>(
      'SELECT getdatabaseencoding() AS encoding',
    );
    if (encoding !== 'UTF8') return;
    await runner.query(
      nameWordsOf(String.raw`regexp_replace(normalize(${NAME}, NFKD), '[\u0300-\u036f]', '', 'g')`),
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(nameWordsOf(NAME));
  }
}
