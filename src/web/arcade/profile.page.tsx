import type { Account } from '../../modules/accounts/account.entity.js';
import type { Showcase } from '../../modules/achievements/showcases.service.js';
import type { Card } from '../../modules/catalogue/catalogue.service.js';
import type { Page } from '../../platform/paging.js';
import { Layout } from '../layout/layout.js';
import { Cards } from '../parts/cards.js';
import { Cover } from '../parts/cover.js';
import { PersonLink } from '../parts/links.js';
import { Pager } from '../parts/navigation.js';
import { Empty } from '../parts/notices.js';
import { ShowcaseSection, Unlocks } from './showcase.js';

const MONTH = new Intl.DateTimeFormat('en-GB', { month: 'long', year: 'numeric', timeZone: 'UTC' });

interface Props {
  account: Account | null;
  person: Account;
  showcase: Showcase;
}

export function ProfilePage({ account, person, page, showcase }: Props & { page: Page<Card> }) {
  const path = `/u/${person.username}`;
  return (
    <Layout title={person.displayName} account={account} next={path}>
      <main class="page wide stack">
        <div class="identity round">
          <Cover game={{ id: person.id, coverUrl: null }} />
          <div>
            <h1>
              <bdi>{person.displayName}</bdi>
            </h1>
            <small>
              @{person.username} · joined in {MONTH.format(person.createdAt)}
            </small>
          </div>
        </div>
        {page.items.length > 0 ? (
          <Cards games={page.items} />
        ) : (
          showcase.page.items.length === 0 && <Empty title="No public Games" />
        )}
        <Pager page={page} path={path} />
        <ShowcaseSection showcase={showcase} path={path} />
      </main>
    </Layout>
  );
}

export function ShowcasePage({ account, person, showcase: { page } }: Props) {
  const path = `/u/${person.username}/achievements`;
  return (
    <Layout title={`Achievements of ${person.displayName}`} account={account} next={path}>
      <main class="page wide stack">
        <h1>
          Achievements of <PersonLink person={person} />
        </h1>
        {page.items.length > 0 ? (
          <Unlocks page={page} />
        ) : (
          <Empty title="No achievements to show" />
        )}
        <Pager page={page} path={path} />
      </main>
    </Layout>
  );
}
