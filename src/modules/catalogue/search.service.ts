import { Injectable } from '@nestjs/common';
import { genreQuery } from '../games/search-words.js';
import { CatalogueReadModel } from './catalogue.read-model.js';
import type { CardRow, Order } from './catalogue.read-model.js';
import { isOneTypoApart, nearKeys, tellingWords, termsOf, typedWords } from './search-terms.js';

/** Each of these words costs a lookup of its own. */
const MAX_LOOSE_WORDS = 5;
const MAX_CORRECTIONS = 3;

export interface Search {
  typed: string;
  order: Order;
  genre?: string;
}

/**
 * Games with every word in their title come first, then those with every word anywhere, and then those of
 * a Creator of that name. In such tiers PostgreSQL can stop at a page's end, where a score would have it read
 * every match. Only a search that finds nothing is scored.
 *
 * `pg_trgm` would score every match of a common word, and misses most typos in short words.
 */
@Injectable()
export class SearchService {
  constructor(private readonly readModel: CatalogueReadModel) {}

  async find(search: Search, limit: number): Promise<CardRow[]> {
    const { typed, order, genre } = search;
    const words = typedWords(typed);
    if (words.length === 0) return [];
    const within = (...terms: string[]) =>
      [...terms, ...(genre ? [genreQuery(genre)] : [])].join(' & ');
    const [inTitle, anywhere] = [
      termsOf(words, 'title').join(' & '),
      termsOf(words, 'anywhere').join(' & '),
    ];

    const rows: CardRow[] = [];
    const tiers = [
      (wanted: number) => this.readModel.cards(order, within(inTitle), undefined, wanted),
      (wanted: number) =>
        this.readModel.cards(order, within(anywhere, `!(${inTitle})`), undefined, wanted),
      (wanted: number) =>
        this.readModel.cardsOfNamed(order, typed, within(`!(${anywhere})`), wanted),
    ];
    for (const tier of tiers)
      if (rows.length < limit) rows.push(...(await tier(limit - rows.length)));
    return rows.length > 0
      ? rows
      : this.findLoosely(search, tellingWords(words).slice(0, MAX_LOOSE_WORDS), limit);
  }

  private async findLoosely({ typed, order, genre }: Search, words: string[], limit: number) {
    if (words.length === 0) return [];
    const corrections = new Map<string, string[]>();
    for (const word of words) {
      const keys = nearKeys(word);
      const near = keys.length > 0 ? await this.readModel.wordsNear(keys) : [];
      corrections.set(
        word,
        near.filter((other) => isOneTypoApart(word, other)).slice(0, MAX_CORRECTIONS),
      );
    }
    const [inTitle, anywhere] = [
      termsOf(words, 'title', corrections),
      termsOf(words, 'anywhere', corrections),
    ];
    const wish = { inTitle, anywhere, typed, genre: genre ? genreQuery(genre) : null };
    return this.readModel.bestCards(order, wish, limit);
  }
}
