import type { Account } from '../../modules/accounts/account.entity.js';
import type { Card } from '../../modules/catalogue/catalogue.service.js';
import type { Page } from '../../platform/paging.js';
import { Layout, SearchBox } from '../layout/layout.js';
import { Cards } from '../parts/cards.js';
import { Tabs, withQuery } from '../parts/navigation.js';
import { Empty } from '../parts/notices.js';
import { ContinuePlaying } from './continue-playing.js';
import { YourTurn } from './your-turn.js';
import type { TurnCard } from './your-turn.js';

interface Props {
  account: Account | null;
  mcpUrl: string;
  turns: TurnCard[];
  played: Card[];
  liked: Card[];
  hasNewAnswers: boolean;
  popular: Page<Card>;
  latest: Page<Card>;
  genres: string[];
}

const PITCH = 'Ask your agent for a game. Send your friends the link.';

export function HomePage(props: Props) {
  const { account, mcpUrl, turns, played, liked, hasNewAnswers, popular, latest, genres } = props;
  const links = Object.fromEntries(genres.map((genre) => [withQuery('/games', { genre }), genre]));
  return (
    <Layout
      title="Games made by agents"
      account={account}
      next="/"
      head={<meta name="description" content={PITCH} />}
    >
      <main class="page wide stack home">
        <SearchBox />
        {hasNewAnswers && (
          <p class="notice">
            <span class="mark">New</span> A Creator has answered your report.{' '}
            <a href="/app/reports">Read the answer</a>
          </p>
        )}
        <YourTurn turns={turns} />
        <ContinuePlaying account={account} games={played} />
        {liked.length > 0 && <Shelf title="Liked" more="/app/liked" games={liked} look="strip" />}
        <section class="hero">
          <div>
            <h1>{PITCH}</h1>
            <p>Every Game here plays in your browser, with nothing to install.</p>
          </div>
          <div class="hero-connect">
            <span>Give any MCP client this address</span>
            <code class="secret">{mcpUrl}</code>
            <a class="button" href="/docs">
              Make a Game
            </a>
          </div>
        </section>
        {genres.length > 0 && <Tabs look="chips" label="Genres" links={links} />}
        {popular.items.length === 0 ? (
          <Empty title="No Games yet">
            The first can be yours. <a href="/docs/connect">Connect an agent</a>, or{' '}
            <a href="/app/games/new">upload an HTML file</a>.
          </Empty>
        ) : (
          <Shelf title="Popular" more="/games" games={popular.items} look="featured" />
        )}
        {popular.items.length > FEW_GAMES && (
          <Shelf title="New" more="/games?sort=new" games={latest.items} />
        )}
      </main>
    </Layout>
  );
}

/** With no more than this, a second shelf would only repeat the first. */
const FEW_GAMES = 5;

function Shelf({
  title,
  more,
  games,
  look,
}: {
  title: string;
  more: string;
  games: Card[];
  look?: 'featured' | 'strip';
}) {
  return (
    <section class="stack shelf">
      <div class="spread">
        <h2>{title}</h2>
        <a href={more}>All {title.toLowerCase()} Games</a>
      </div>
      <Cards games={games} look={look} />
    </section>
  );
}
