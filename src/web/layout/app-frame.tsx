import type { ComponentChildren } from 'preact';
import type { Account } from '../../modules/accounts/account.entity.js';
import { Tabs } from '../parts/navigation.js';
import { Layout } from './layout.js';

const SECTIONS = {
  '/app': 'My Games',
  '/app/mcp': 'Agents',
  '/app/earnings': 'Earnings',
  '/app/liked': 'Liked Games',
  '/app/shared': 'Shared with me',
  '/app/purchases': 'Purchases',
  '/app/reports': 'My reports',
  '/app/account': 'Account',
};

interface Props {
  account: Account;
  at: keyof typeof SECTIONS;
  /** Stands beside the heading. */
  action?: ComponentChildren;
  children: ComponentChildren;
}

/** One of a signed-in person's own pages. */
export function AppFrame({ account, at, action, children }: Props) {
  return (
    <Layout title={SECTIONS[at]} account={account}>
      <main class="page stack">
        <Tabs label="Your pages" links={SECTIONS} at={at} />
        <div class="spread">
          <h1>{SECTIONS[at]}</h1>
          {action}
        </div>
        {children}
      </main>
    </Layout>
  );
}
