import type { Account } from '../../modules/accounts/account.entity.js';
import type { Card } from '../../modules/catalogue/catalogue.service.js';
import type { Page } from '../../platform/paging.js';
import { Layout } from '../layout/layout.js';
import { Cards } from '../parts/cards.js';
import { Cover } from '../parts/cover.js';
import { Pager } from '../parts/navigation.js';
import { Empty } from '../parts/notices.js';

const MONTH = new Intl.DateTimeFormat('en-GB', { month: 'long', year: 'numeric', timeZone: 'UTC' });

export function ProfilePage({
  account,
  person,
  page,
}: {
  account: Account | null;
  person: Account;
  page: Page<Card>;
}) {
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
        {page.items.length > 0 ? <Cards games={page.items} /> : <Empty title="No public Games" />}
        <Pager page={page} path={path} />
      </main>
    </Layout>
  );
}
