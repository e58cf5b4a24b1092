import type { ComponentChildren } from 'preact';
import type { Card } from '../../modules/catalogue/catalogue.service.js';
import { Cover } from './cover.js';

interface Props {
  games: Card[];
  /** A strip is one row, which scrolls sideways. */
  look?: 'featured' | 'strip';
  /** A control for the corner of each card. */
  corner?: (game: Card) => ComponentChildren;
}

export function Cards({ games, look, corner }: Props) {
  return (
    <ul class={look ? `cards ${look}` : 'cards'}>
      {games.map((game) => (
        <li>
          <a href={`/play/${game.slug}`}>
            <Cover game={game} />
            <strong>
              <bdi>{game.title}</bdi>
            </strong>
            <small>
              <bdi>{game.ownerName}</bdi>
              {game.genreTags.slice(0, 1).map((tag) => (
                <>
                  {' '}
                  · <bdi>{tag}</bdi>
                </>
              ))}
            </small>
            <span class="marks">
              {game.hasNewRelease && <span class="mark">Updated</span>}
              {game.isCutOffOnPhones && <span class="mark on-phones">Needs a big screen</span>}
            </span>
          </a>
          {corner?.(game)}
        </li>
      ))}
    </ul>
  );
}
