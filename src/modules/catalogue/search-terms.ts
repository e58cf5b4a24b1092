import { lexeme, wordsOf } from '../games/search-words.js';

const MAX_WORDS = 12;
/** A longer search is not a run-together title, and each way to split it costs time. */
const SPLIT_LIMITS = { words: 3, letters: 16 };
/** In a shorter word, one wrong letter makes another word. The index `games_near_idx` has the same limit. */
const MIN_TYPO_LENGTH = 4;
const FILLERS = new Set('a an and by for free game games of online play the to with'.split(' '));

export type Place = 'title' | 'anywhere';

export const typedWords = (typed: string) => [...new Set(wordsOf(typed))].slice(0, MAX_WORDS);

/** Those that say something about a Game even without the rest. */
export const tellingWords = (words: string[]) =>
  words.filter((word) => word.length > 1 && !FILLERS.has(word));

/** An English word's singular or plural, where it is not the word with letters added. */
function otherForms(word: string): string[] {
  if (!/^[a-z]{4,}$/.test(word)) return [];
  const endings = [
    [/(?<!s)s$/, ''],
    [/(?<=[sxzho])es$/, ''],
    [/ies$/, 'y'],
    [/(?<![aeiou])y$/, 'ies'],
  ] as const;
  return endings
    .filter(([ending]) => ending.test(word))
    .map(([ending, other]) => word.replace(ending, other));
}

/** "pacman" as "pac man", and "tictactoe" as "tic tac toe". */
function splitsOf(word: string): string[][] {
  const letters = Array.from(word);
  const part = (from: number, to?: number) => letters.slice(from, to).join('');
  const splits: string[][] = [];
  if (letters.length > SPLIT_LIMITS.letters) return splits;
  for (let first = 2; first <= letters.length - 2; first++) {
    splits.push([part(0, first), part(first)]);
    for (let second = first + 3; first >= 3 && second <= letters.length - 3; second++)
      splits.push([part(0, first), part(first, second), part(second)]);
  }
  return splits;
}

/** A `tsquery` for each word: it as a prefix, or one of its other forms or `corrections`. */
export function termsOf(
  words: string[],
  place: Place,
  corrections = new Map<string, string[]>(),
): string[] {
  const mark = place === 'title' ? '^' : '';
  return words.map((word) => {
    const whole = [...otherForms(word), ...(corrections.get(word) ?? [])].map((form) =>
      lexeme(mark + form),
    );
    const splits = words.length <= SPLIT_LIMITS.words ? splitsOf(word) : [];
    const inParts = splits.map((parts) => parts.map((part) => lexeme(`^${part}`)).join(' & '));
    return `(${[`${lexeme(mark + word)}:*`, ...whole, ...inParts].join(' | ')})`;
  });
}

/** The word, and it without each letter in turn. Two words that are one typo apart share one of these. */
export function nearKeys(word: string): string[] {
  const letters = Array.from(word);
  if (letters.length < MIN_TYPO_LENGTH) return [];
  return [word, ...letters.map((_letter, index) => letters.toSpliced(index, 1).join(''))];
}

/** One letter added, dropped or changed, or two that are next to each other swapped. */
export function isOneTypoApart(one: string, other: string): boolean {
  const [a, b] = [Array.from(one), Array.from(other)];
  while (a.length > 0 && a[0] === b[0]) for (const letters of [a, b]) letters.shift();
  while (a.length > 0 && a.at(-1) === b.at(-1)) for (const letters of [a, b]) letters.pop();
  const longest = Math.max(a.length, b.length);
  return longest === 1 || (longest === 2 && a[0] === b[1] && a[1] === b[0]);
}
