import type { Account } from '../../modules/accounts/account.entity.js';
import type { Game } from '../../modules/games/game.entity.js';
import type { ShownCredit } from '../../modules/plays/access/credits.read-model.js';
import { formatCents } from '../../modules/store/money.js';
import type { Sku } from '../../modules/store/skus/sku.entity.js';
import { Layout, withNext } from '../layout/layout.js';
import { passedOnIn } from './page-paths.js';
import { Credits } from './remixes.js';
import { ShareTags } from './share-tags.js';

interface Props {
  game: Game;
  isListed: boolean;
  account: Account | null;
  playUrl: string;
  /** Where a sign-in leads back to, with any invitation. */
  next: string;
  coverUrl: string | null;
  credits: ShownCredit[];
  /** Empty while the Creator cannot be paid. */
  offers: Sku[];
  /** Whether the visitor has paid by a method that has yet to clear. */
  isPaying: boolean;
}

/** Stands in for the play page of a Game that must be bought first. */
export function PaywallPage({
  game,
  isListed,
  account,
  playUrl,
  next,
  coverUrl,
  credits,
  offers,
  isPaying,
}: Props) {
  const here = `/play/${game.slug}`;
  const head = <ShareTags game={game} playUrl={playUrl} coverUrl={coverUrl} isListed={isListed} />;
  return (
    <Layout title={game.title} account={account} next={next} head={head}>
      <main class="page stack">
        {coverUrl && <img class="cover" src={coverUrl} alt="" />}
        <h1>
          <bdi>{game.title}</bdi>
        </h1>
        {game.description && (
          <p class="lines" dir="auto">
            {game.description}
          </p>
        )}
        <Credits credits={credits} />
        {isPaying ? (
          <p class="notice">Your payment is on its way. The Game opens as soon as it clears.</p>
        ) : offers.length === 0 ? (
          <p class="notice">This Game is for its buyers, and is not on sale at the moment.</p>
        ) : (
          <ul class="card rows">
            {offers.map((offer) => (
              <Offer offer={offer} here={here} next={next} isGuest={!account} />
            ))}
          </ul>
        )}
        {!account && (
          <p class="muted">
            Bought it already? <a href={withNext('/login', next)}>Sign in to play</a>.
          </p>
        )}
        <small>
          <a href={`${here}/abuse`}>Report abuse to the admins</a>
        </small>
      </main>
    </Layout>
  );
}

function Offer({
  offer,
  here,
  next,
  isGuest,
}: {
  offer: Sku;
  here: string;
  next: string;
  isGuest: boolean;
}) {
  const label = `Buy for ${formatCents(offer.priceCents)}`;
  return (
    <li>
      <div>
        <strong>
          <bdi>{offer.name}</bdi>
        </strong>
        <small dir="auto">{offer.description ?? 'Pay once, and play on any device.'}</small>
      </div>
      {isGuest ? (
        <a class="button" href={withNext('/login', next)}>
          {label}
        </a>
      ) : (
        <form method="post" action={`${here}/checkout${passedOnIn(next)}`}>
          <input type="hidden" name="sku" value={offer.sku} />
          <input type="hidden" name="priceCents" value={offer.priceCents} />
          <button class="button">{label}</button>
        </form>
      )}
    </li>
  );
}
