import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { Game } from '../games/game.entity.js';
import { genreQuery } from '../games/search-words.js';
import type { CurrentImage } from '../images/images.service.js';
import { LISTED_GAMES } from '../policy/rules.read-model.js';
import { CARD, orderSql } from './catalogue.read-model.js';
import type { CardRow } from './catalogue.read-model.js';

/** Only the most popular Games of a large genre are compared. */
const MAX_COMPARED = 200;

export type SimilarRow = CardRow & { ownerId: string; image: CurrentImage | null };

@Injectable()
export class SimilarGamesReadModel {
  constructor(private readonly database: Database) {}

  /** Those that share the most genres, and then the most popular. One statement, covers included. */
  find({ id, genreTags }: Game, isForPhone: boolean, limit: number): Promise<SimilarRow[]> {
    const genres = genreTags.map(genreQuery);
    const order = orderSql({ sort: 'popular', isForPhone });
    const others = `SELECT id FROM ${LISTED_GAMES} AS listed WHERE id <> $1`;
    return this.database.query(
      `SELECT ${CARD}, owner_id AS "ownerId",
         (SELECT json_build_object('id', id, 'source', source) FROM current_images WHERE game_id = best.id) AS image
       FROM (
         SELECT * FROM ${LISTED_GAMES} AS listed WHERE id = ANY(ARRAY(
           (${others} AND search_words @@ $2::tsquery ORDER BY ${order} LIMIT ${MAX_COMPARED})
           UNION (${others} ORDER BY ${order} LIMIT $4)))
         ORDER BY (SELECT count(*) FROM unnest($3::tsquery[]) AS genre WHERE search_words @@ genre) DESC, ${order}
         LIMIT $4) AS best`,
      [id, genres.join(' | ') || null, genres, limit],
    );
  }
}
