import type { ComponentChildren } from 'preact';
import type { Page } from '../../platform/paging.js';
import { LAST_PAGE } from './page.query.js';

type Params = Record<string, string | number | undefined>;

/** Leaves out what is unset. */
export function withQuery(path: string, params: Params): string {
  const given = Object.entries(params).flatMap(([name, value]) =>
    value ? [[name, String(value)]] : [],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

interface TabsProps {
  label: string;
  /** Each link's text, by its address. */
  links: Record<string, string>;
  at?: string;
  look?: 'tabs' | 'chips' | 'contents';
}

export function Tabs({ label, links, at, look = 'tabs' }: TabsProps) {
  return (
    <nav class={look} aria-label={label}>
      {Object.entries(links).map(([href, text]) => (
        <a href={href} aria-current={href === at ? 'page' : undefined} dir="auto">
          {text}
        </a>
      ))}
    </nav>
  );
}

export function Pager({
  page,
  path,
  params,
}: {
  page: Page<unknown>;
  path: string;
  params?: Params;
}) {
  const { number, hasMore } = page;
  if (number === 1 && !hasMore) return null;
  const link = (to: number) => withQuery(path, { ...params, page: to > 1 ? to : undefined });
  return (
    <nav class="pager" aria-label="Pages">
      {number > 1 && (
        <a class="button quiet" rel="prev" href={link(number - 1)}>
          Previous
        </a>
      )}
      <span class="muted">Page {number}</span>
      {hasMore && number < LAST_PAGE && (
        <a class="button quiet" rel="next" href={link(number + 1)}>
          Next
        </a>
      )}
    </nav>
  );
}

interface RowsProps<Item> {
  page: Page<Item>;
  path: string;
  params?: Params;
  empty: ComponentChildren;
  row: (item: Item) => ComponentChildren;
}

export function PagedRows<Item>({ page, path, params, empty, row }: RowsProps<Item>) {
  return (
    <>
      {page.items.length === 0 ? (
        empty
      ) : (
        <ul class="card rows">
          {page.items.map((item) => (
            <li>{row(item)}</li>
          ))}
        </ul>
      )}
      <Pager page={page} path={path} params={params} />
    </>
  );
}
