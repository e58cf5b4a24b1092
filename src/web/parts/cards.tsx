import type { Card } from '../../modules/catalogue/catalogue.service.js';
import { Cover } from './cover.js';

export function Cards({ games, look }: { games: Card[]; look?: 'featured' }) {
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
          </a>
        </li>
      ))}
    </ul>
  );
}
