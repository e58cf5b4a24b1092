import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { Slice } from '../../platform/paging.js';
import type { Game } from '../games/game.entity.js';
import { GAMES_SEEN_BY_MEMBERS, LISTED_GAMES } from '../policy/rules.read-model.js';

export type CardRow = Pick<Game, 'id' | 'slug' | 'title' | 'genreTags' | 'coverImageUrl'> & {
  ownerName: string;
  isCutOffOnPhones: boolean;
};

export type Sort = keyof typeof SORTS;

export interface Order {
  sort: Sort;
  /** Puts the Games that do not fit a phone after the others. */
  isForPhone?: boolean;
}

/** Each sort order has a matching index, and another for phones. */
const SORTS = { popular: 'popularity DESC, published_at DESC, id', new: 'published_at DESC, id' };
export const orderSql = ({ sort, isForPhone }: Order) =>
  (isForPhone ? 'phone_problem IS NOT NULL, ' : '') + SORTS[sort];
export const CARD = `id, slug, title, genre_tags AS "genreTags", cover_image_url AS "coverImageUrl", owner_name AS "ownerName",
  phone_problem IS NOT NULL AS "isCutOffOnPhones"`;
/** Bounds on the work of one search. */
const MAX_CREATORS = 20;
const MAX_SCORED = 300;

/** Each term is a `tsquery` for one word. */
interface LooseWish {
  inTitle: string[];
  anywhere: string[];
  typed: string;
  genre: string | null;
}

const LISTED = `${LISTED_GAMES} AS listed`;

/** A place among the listed Games, oldest first. The time is text, since a `Date` would round it. */
export interface ListPosition {
  publishedAt: string;
  id: string;
}

export const LIST_START: ListPosition = {
  publishedAt: '-infinity',
  id: '00000000-0000-0000-0000-000000000000',
};

/** The oldest come first, so that a new Game does not move others to a different page. */
const FROM_POSITION = `${LISTED}
  WHERE published_at >= $1 AND (published_at > $1 OR id <= $2) ORDER BY published_at, id DESC`;

/** The SQL of the listings. The policy's subqueries decide which Games can appear. */
@Injectable()
export class CatalogueReadModel {
  constructor(private readonly database: Database) {}

  /** `words` is a `tsquery`. */
  cards(
    order: Order,
    words: string | null,
    ownerId: string | undefined,
    limit: number,
  ): Promise<CardRow[]> {
    return this.database.query(
      `SELECT ${CARD} FROM ${LISTED}
       WHERE ($1::tsquery IS NULL OR search_words @@ $1) AND ($2::uuid IS NULL OR owner_id = $2)
       ORDER BY ${orderSql(order)} LIMIT $3`,
      [words, ownerId, limit],
    );
  }

  /** Those of Creators whose names have every typed word. */
  cardsOfNamed(order: Order, typed: string, words: string, limit: number): Promise<CardRow[]> {
    return this.database.query(
      `WITH named AS MATERIALIZED (
         SELECT id FROM accounts WHERE name_words(display_name, username) @> name_words($1, '')
       ), own AS MATERIALIZED (
         SELECT listed.* FROM (SELECT id FROM named LIMIT ${MAX_CREATORS}) AS creator,
           LATERAL (SELECT * FROM ${LISTED} WHERE owner_id = creator.id OFFSET 0) AS listed)
       SELECT ${CARD} FROM own WHERE search_words @@ $2 ORDER BY ${orderSql(order)} LIMIT $3`,
      [typed, words, limit],
    );
  }

  /** The title words and tags of a few Games that have a word with one of these keys, the commonest first. */
  async wordsNear(keys: string[]): Promise<string[]> {
    const rows = await this.database.query<{ word: string }>(
      `WITH near AS MATERIALIZED (SELECT search_words FROM ${LISTED} WHERE near_keys(search_words) && $1)
       SELECT substr(word, 2) AS word FROM (SELECT * FROM near LIMIT 50) AS few, unnest(tsvector_to_array(search_words)) AS word
       WHERE left(word, 1) IN ('^', '#') GROUP BY 1 ORDER BY count(*) DESC, 1`,
      [keys],
    );
    return rows.map(({ word }) => word);
  }

  /** A word scores 1, and 1 more in the title. The Creator's name scores 1. */
  bestCards(order: Order, wish: LooseWish, limit: number): Promise<CardRow[]> {
    const { inTitle, anywhere, typed, genre } = wish;
    const candidates = (terms: string[]) =>
      [`(${terms.join(' | ')})`, ...(genre ? [genre] : [])].join(' & ');
    const matching = (query: string) => `SELECT id FROM ${LISTED} WHERE search_words @@ ${query}`;
    return this.database.query(
      `WITH titled AS MATERIALIZED (${matching('$1')}), others AS MATERIALIZED (${matching('$2')}),
         named AS MATERIALIZED (SELECT id FROM accounts WHERE name_words(display_name, username) && name_words($4, ''))
       SELECT ${CARD} FROM ${LISTED}
       WHERE id = ANY(ARRAY((SELECT id FROM titled LIMIT ${MAX_SCORED}) UNION (SELECT id FROM others LIMIT ${MAX_SCORED})))
       ORDER BY (SELECT count(*) FROM unnest($3::tsquery[]) AS term WHERE search_words @@ term)
         + (owner_id IN (SELECT id FROM named LIMIT ${MAX_SCORED}))::int DESC, ${orderSql(order)}
       LIMIT $5`,
      [candidates(inTitle), candidates(anywhere), [...inTitle, ...anywhere], typed, limit],
    );
  }

  cardsSharedWith(accountId: string, { skip, take }: Slice): Promise<CardRow[]> {
    return this.database.query(
      `SELECT ${CARD} FROM members JOIN ${GAMES_SEEN_BY_MEMBERS} AS seen ON id = game_id
       WHERE account_id = $1 ORDER BY added_at DESC, id OFFSET $2 LIMIT $3`,
      [accountId, skip, take],
    );
  }

  /** The most common tags among the `sample` most popular Games. */
  async commonTags(sample: number, limit: number): Promise<string[]> {
    const rows = await this.database.query<{ tag: string }>(
      `SELECT tag FROM (SELECT genre_tags FROM ${LISTED} ORDER BY ${SORTS.popular} LIMIT $1) AS top,
         unnest(genre_tags) AS tag GROUP BY tag ORDER BY count(*) DESC, tag LIMIT $2`,
      [sample, limit],
    );
    return rows.map(({ tag }) => tag);
  }

  /** The position of the Game that comes `skip` places after `start`. */
  async positionAfter(start: ListPosition, skip: number): Promise<ListPosition | undefined> {
    const [found] = await this.database.query<ListPosition>(
      `SELECT published_at::text AS "publishedAt", id FROM ${FROM_POSITION} OFFSET $3 LIMIT 1`,
      [start.publishedAt, start.id, skip],
    );
    return found;
  }

  addresses(start: ListPosition, limit: number): Promise<Pick<Game, 'slug' | 'updatedAt'>[]> {
    return this.database.query(
      `SELECT slug, updated_at AS "updatedAt" FROM ${FROM_POSITION} LIMIT $3`,
      [start.publishedAt, start.id, limit],
    );
  }
}
