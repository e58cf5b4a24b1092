import type { GameMetadata } from './game.entity.js';

// PostgreSQL's own parser depends on the database's locale, and cannot split text that has no
// spaces. So this file splits text into words, and PostgreSQL only matches them.

const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]`;
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
const RUNS = new RegExp(
  String.raw`(?<unspaced>(?:(?=${LETTER})${UNSPACED})+)|[\p{L}\p{N}](?:(?!${UNSPACED})${LETTER})*|\p{Extended_Pictographic}`,
  'gu',
);
const OPTIONAL_MARKS = /(?<=[\p{sc=Latn}\p{sc=Grek}\p{sc=Cyrl}\p{sc=Arab}\p{sc=Hebr}\d])\p{M}+/gu;

/** Removes differences of case, accents, apostrophes and full-width forms. */
export const fold = (text: string) =>
  text
    .normalize('NFKD')
    .toUpperCase()
    .toLowerCase()
    .replace(OPTIONAL_MARKS, '')
    .replace(/['’]/g, '')
    .replaceAll('ς', 'σ')
    .normalize();

const cut = (text: string, length: number) => Array.from(text).slice(0, length).join('');

/**
 * Splits text into words. Writing with no spaces, such as Chinese, becomes overlapping pairs of
 * characters.
 */
export function wordsOf(text: string): string[] {
  return [...fold(text).matchAll(RUNS)].flatMap(({ 0: run, groups }) =>
    groups?.unspaced
      ? Array.from(run).map((first, index, all) => first + (all[index + 1] ?? ''))
      : cut(run, 40),
  );
}

export const lexeme = (text: string) => `'${text.replace(/['\\]/g, '$&$&')}'`;

/** Matches the Games that have this tag, however it is written. */
export const genreQuery = (tag: string) => lexeme(`#${cut(fold(tag).trim(), 200)}`);

/**
 * Builds a `tsvector`. The title's words are added again with a `^` prefix, so that a search can
 * match the title alone.
 */
export function searchWordsOf({ title, description, genreTags }: GameMetadata): string {
  const words = wordsOf([title, description, ...genreTags].join(' '));
  const marked = wordsOf(title).map((word) => `^${word}`);
  return [...[...words, ...marked].map(lexeme), ...genreTags.map(genreQuery)].join(' ');
}
