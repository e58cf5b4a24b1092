import type { ComponentChildren } from 'preact';
import type { Account } from '../../modules/accounts/account.entity.js';
import { assetUrl } from '../asset-urls.js';

interface Props {
  title: string;
  account: Account | null;
  /** Where signing in from this page comes back to. */
  next?: string;
  /** What the header's search box holds, and the genre that it keeps. */
  search?: SearchBoxProps;
  head?: ComponentChildren;
  /** For a page that fills the window, and so has no footer. */
  bodyClass?: string;
  children: ComponentChildren;
}

export function withNext(path: string, next: string | undefined): string {
  return next ? `${path}?next=${encodeURIComponent(next)}` : path;
}

export function Layout({ title, account, next, search, head, bodyClass, children }: Props) {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · MiraDock`}</title>
        <link rel="icon" href={assetUrl('logo.svg')} />
        <link rel="stylesheet" href={assetUrl('site.css')} />
        {head}
      </head>
      <body class={bodyClass ?? 'with-footer'}>
        <header class="site-header">
          <a class="skip" href="#content">
            Skip to the content
          </a>
          <a class="brand" href="/">
            <img src={assetUrl('logo.svg')} alt="" width="28" height="28" />
            <span>MiraDock</span>
          </a>
          <SearchBox {...search} />
          <nav aria-label="Site">
            <a href="/games">Games</a>
            <a href="/app" class="roomy">
              Create
            </a>
            <a href="/docs">Docs</a>
            {account ? (
              <AccountMenu account={account} />
            ) : (
              <a href={withNext('/login', next)}>Sign in</a>
            )}
          </nav>
        </header>
        <span id="content" tabIndex={-1} />
        {children}
        {/* The play page runs the outbox itself. */}
        {account && !bodyClass && (
          <>
            <div id="outbox" class="outbox-notices" role="status" data-account={account.id} />
            <script type="module" src={assetUrl('outbox.js')} />
          </>
        )}
        {!bodyClass && (
          <footer class="site-footer">
            <a href="/docs">Get started</a>
            <a href="/docs/connect">Connect an agent</a>
            <a href="/docs/game-sdk">Game SDK</a>
            <a href="/llms.txt">For agents</a>
          </footer>
        )}
      </body>
    </html>
  );
}

interface SearchBoxProps {
  value?: string;
  genre?: string;
}

export function SearchBox({ value, genre }: SearchBoxProps) {
  return (
    <form class="search" role="search" action="/games">
      <input
        type="search"
        name="q"
        value={value}
        maxLength={MAX_SEARCH_LENGTH}
        placeholder="Search Games"
        aria-label="Search Games"
        dir="auto"
      />
      {genre && <input type="hidden" name="genre" value={genre} />}
    </form>
  );
}

function AccountMenu({ account }: { account: Account }) {
  return (
    <>
      <button type="button" class="link who" popovertarget="account-menu">
        <bdi>{account.displayName}</bdi>
      </button>
      <div id="account-menu" class="menu" popover="auto">
        <a href="/app">My Games</a>
        <a href="/app/liked">Liked Games</a>
        <a href="/app/shared">Shared with me</a>
        <a href="/app/purchases">Purchases</a>
        <a href="/app/reports">My reports</a>
        <a href={`/u/${account.username}`}>Profile</a>
        <a href="/app/mcp">Agents</a>
        <a href="/app/account">Account</a>
        {account.isAdmin && <a href="/admin">Admin</a>}
        <form method="post" action="/logout">
          <button class="link">Sign out</button>
        </form>
      </div>
    </>
  );
}

export const MAX_SEARCH_LENGTH = 200;
