import type { Account } from '../../modules/accounts/account.entity.js';
import type { Card } from '../../modules/catalogue/catalogue.service.js';
import { assetUrl } from '../asset-urls.js';
import { Cards } from '../parts/cards.js';

/**
 * Every guest gets the same empty shelf. Its script blocks the parser, so that the shelf has its room
 * before anything below it is drawn.
 */
export function ContinuePlaying({ account, games }: { account: Account | null; games: Card[] }) {
  return (
    <>
      <section
        id="played"
        class="stack shelf"
        hidden={games.length === 0}
        data-signed-in={account ? '' : undefined}
      >
        <h2 tabIndex={-1}>Continue playing</h2>
        {games.length > 0 ? (
          <PlayedCards games={games} />
        ) : (
          <ul class="cards strip" aria-hidden="true">
            <li class="blank-card">
              <span class="art" />
              <strong>&nbsp;</strong>
              <small>&nbsp;</small>
            </li>
          </ul>
        )}
      </section>
      <script src={assetUrl('home.js')} />
    </>
  );
}

/** For a guest, the script takes the place of the forms. */
export function PlayedCards({ games }: { games: Card[] }) {
  return (
    <Cards
      games={games}
      look="strip"
      corner={({ id, title }) => (
        <form method="post" action={`/app/played/${id}/remove`} data-game={id}>
          <button
            class="remove"
            title="Remove from this list"
            aria-label={`Remove ${title} from this list`}
          >
            ×
          </button>
        </form>
      )}
    />
  );
}
