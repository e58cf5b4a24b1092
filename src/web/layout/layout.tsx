import type { ComponentChildren } from 'preact';
import type { Account } from '../../modules/accounts/account.entity.js';

interface Props {
  title: string;
  account: Account | null;
  /** Where signing in from this page comes back to. */
  next?: string;
  head?: ComponentChildren;
  bodyClass?: string;
  children: ComponentChildren;
}

export function withNext(path: string, next: string | undefined): string {
  return next ? `${path}?next=${encodeURIComponent(next)}` : path;
}

export function Layout({ title, account, next, head, bodyClass, children }: Props) {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · MiraDock`}</title>
        <link rel="icon" href="/assets/logo.svg" />
        <link rel="stylesheet" href="/assets/site.css" />
        {head}
      </head>
      <body class={bodyClass}>
        <header class="site-header">
          <a class="brand" href="/">
            <img src="/assets/logo.svg" alt="" width="26" height="26" />
            MiraDock
          </a>
          <nav aria-label="Site">
            <a href="/docs/game-sdk">SDK</a>
            {account ? (
              <AccountLinks account={account} />
            ) : (
              <a href={withNext('/login', next)}>Sign in</a>
            )}
          </nav>
        </header>
        {children}
      </body>
    </html>
  );
}

function AccountLinks({ account }: { account: Account }) {
  return (
    <>
      <button type="button" class="link who" popovertarget="account-menu">
        <bdi>{account.displayName}</bdi>
      </button>
      <div id="account-menu" class="menu" popover="auto">
        <a href="/app/mcp">Agents</a>
        <a href="/app/earnings">Earnings</a>
        <a href="/app/purchases">Purchases</a>
        <form method="post" action="/logout">
          <button class="link">Sign out</button>
        </form>
      </div>
    </>
  );
}
