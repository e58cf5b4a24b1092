import { Controller, Get, Header, Query } from '@nestjs/common';
import { h } from 'preact';
import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { CatalogueService } from '../../modules/catalogue/catalogue.service.js';
import { utcDay } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { PageQuery } from '../parts/page.query.js';

const GAMES_PER_FILE = 10_000;

const xml = (root: string, children: VNode[]) =>
  `<?xml version="1.0" encoding="UTF-8"?>${renderToString(h(root, { xmlns: 'http://www.sitemaps.org/schemas/sitemap/0.9' }, children))}`;

@Controller()
@Allow('anyone-alike')
export class SitemapController {
  constructor(
    private readonly settings: Settings,
    private readonly catalogue: CatalogueService,
  ) {}

  @Get('robots.txt')
  robots(): string {
    const closed = ['/app', '/admin', '/oauth', '/login', '/signup'].map(
      (path) => `Disallow: ${path}`,
    );
    return [
      'User-agent: *',
      ...closed,
      `Sitemap: ${this.settings.PUBLIC_URL}/sitemap.xml`,
      '',
    ].join('\n');
  }

  /** Becomes an index when the Games no longer fit one file. */
  @Get('sitemap.xml')
  @Header('content-type', 'application/xml; charset=utf-8')
  async index(): Promise<string> {
    const files = Math.ceil((await this.catalogue.count()) / GAMES_PER_FILE);
    if (files <= 1) return this.part(new PageQuery());
    const paths = Array.from(
      { length: files },
      (_, index) => `/sitemap-games.xml?page=${index + 1}`,
    );
    return xml(
      'sitemapindex',
      paths.map((path) => this.entry('sitemap', path)),
    );
  }

  @Get('sitemap-games.xml')
  @Header('content-type', 'application/xml; charset=utf-8')
  async part(@Query() { page }: PageQuery): Promise<string> {
    const games = await this.catalogue.addresses({
      skip: (page - 1) * GAMES_PER_FILE,
      take: GAMES_PER_FILE,
    });
    return xml('urlset', [
      ...(page === 1 ? ['/', '/games', '/docs'] : []).map((path) => this.entry('url', path)),
      ...games.map(({ slug, updatedAt }) => this.entry('url', `/play/${slug}`, updatedAt)),
    ]);
  }

  private entry(tag: string, path: string, changedAt?: Date): VNode {
    return h(
      tag,
      null,
      h('loc', null, this.settings.PUBLIC_URL + path),
      changedAt && h('lastmod', null, utcDay(changedAt)),
    );
  }
}
