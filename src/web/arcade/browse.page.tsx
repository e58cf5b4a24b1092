import type { Account } from '../../modules/accounts/account.entity.js';
import type { Card } from '../../modules/catalogue/catalogue.service.js';
import { fold } from '../../modules/games/search-words.js';
import type { Page } from '../../platform/paging.js';
import { Layout, SearchBox } from '../layout/layout.js';
import { Cards } from '../parts/cards.js';
import { Pager, Tabs, withQuery } from '../parts/navigation.js';
import { Empty } from '../parts/notices.js';
import { BrowseQuery } from './browse.query.js';

interface Props {
  account: Account | null;
  query: BrowseQuery;
  page: Page<Card>;
  genres: string[];
}

export function BrowsePage({ account, query: { q, genre, sort }, page, genres }: Props) {
  const params = { q, genre, sort: sort === 'new' ? sort : undefined };
  const link = (change: Partial<typeof params>) => withQuery('/games', { ...params, ...change });
  const others = genres.filter((tag) => fold(tag) !== fold(genre));
  const genreLinks = Object.fromEntries(
    ['', ...(genre ? [genre] : []), ...others].map((tag) => [link({ genre: tag }), tag || 'All']),
  );
  const title = q ? `Games with “${q}”` : genre ? `Games tagged “${genre}”` : 'All Games';
  // Whoever writes the link chooses those words.
  const head = (q || page.items.length === 0) && <meta name="robots" content="noindex" />;
  return (
    <Layout
      title={title}
      account={account}
      next={link({})}
      search={{ value: q, genre }}
      head={head}
    >
      <main class="page wide stack">
        <SearchBox value={q} genre={genre} />
        <div class="spread">
          <h1>{title}</h1>
          <Tabs
            look="chips"
            label="Order"
            links={{ [link({ sort: undefined })]: 'Popular', [link({ sort: 'new' })]: 'New' }}
            at={link({})}
          />
        </div>
        <Tabs look="chips" label="Genres" links={genreLinks} at={link({})} />
        {page.items.length > 0 ? (
          <Cards games={page.items} />
        ) : (
          <Empty title="No Games found">
            Try other words{genre && ' or all genres'}, or{' '}
            <a href="/docs">make the Game that you were looking for</a>.
          </Empty>
        )}
        <Pager page={page} path="/games" params={params} />
      </main>
    </Layout>
  );
}
