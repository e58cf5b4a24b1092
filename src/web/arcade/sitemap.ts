import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { ListPosition } from '../../modules/catalogue/catalogue.read-model.js';
import { CatalogueService } from '../../modules/catalogue/catalogue.service.js';
import { Clock, MINUTE, utcDay } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';

const GAMES_PER_FILE = 10_000;
/** A site with fewer Games makes its sitemap for each request, which is cheap and always current. */
const CACHED_FROM_GAMES = 500;
const CACHED_FOR = 15 * MINUTE;
const CACHE_BYTES = 32 * 1024 * 1024;

/** Where each file starts, and the files that have been asked for. They expire together. */
interface Edition {
  starts: ListPosition[];
  files: LRUCache<number, Buffer>;
}

/** Rendering a whole file at once would hold up other requests, so they get a turn after this many. */
const GAMES_PER_TURN = 500;

const xml = (root: string, children: string[]) =>
  Buffer.from(
    `<?xml version="1.0" encoding="UTF-8"?><${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${children.join('')}</${root}>`,
  );

@Injectable()
export class Sitemap {
  private readonly editions: LRUCache<'latest', Edition>;

  constructor(
    private readonly settings: Settings,
    private readonly catalogue: CatalogueService,
    clock: Clock,
  ) {
    this.editions = new LRUCache({
      max: 1,
      ttl: CACHED_FOR,
      ttlResolution: 0,
      perf: { now: () => clock.now().getTime() },
      fetchMethod: () => this.newEdition(),
    });
  }

  /** Becomes an index when the Games no longer fit one file. */
  async index(): Promise<Buffer> {
    const { starts, files } = await this.edition();
    if (starts.length <= 1) return files.forceFetch(1);
    return xml(
      'sitemapindex',
      starts.map((_, index) => this.entry('sitemap', `/sitemap-games.xml?page=${index + 1}`)),
    );
  }

  async file(page: number): Promise<Buffer> {
    return (await this.edition()).files.forceFetch(page);
  }

  private async edition(): Promise<Edition> {
    const isLarge =
      this.editions.has('latest') || (await this.catalogue.hasOver(CACHED_FROM_GAMES));
    return isLarge ? this.editions.forceFetch('latest') : this.newEdition();
  }

  private async newEdition(): Promise<Edition> {
    const starts = await this.catalogue.positionsEvery(GAMES_PER_FILE);
    const files = new LRUCache<number, Buffer>({
      maxSize: CACHE_BYTES,
      sizeCalculation: ({ length }) => length,
      ignoreFetchAbort: true,
      fetchMethod: (page) => this.render(page, starts[page - 1]),
    });
    return { starts, files };
  }

  private async render(page: number, start: ListPosition | undefined): Promise<Buffer> {
    const games = start ? await this.catalogue.addresses(start, GAMES_PER_FILE) : [];
    const entries = (page === 1 ? ['/', '/games', '/docs'] : []).map((path) =>
      this.entry('url', path),
    );
    for (const [index, { slug, updatedAt }] of games.entries()) {
      if (index % GAMES_PER_TURN === 0) await setImmediate();
      entries.push(this.entry('url', `/play/${slug}`, updatedAt));
    }
    return xml('urlset', entries);
  }

  private entry(tag: string, path: string, changedAt?: Date): string {
    return renderToString(
      h(
        tag,
        null,
        h('loc', null, this.settings.PUBLIC_URL + path),
        changedAt && h('lastmod', null, utcDay(changedAt)),
      ),
    );
  }
}
