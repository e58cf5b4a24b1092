import { Injectable } from '@nestjs/common';
import { Marked } from 'marked';
import { gfmHeadingId } from 'marked-gfm-heading-id';
import { GUIDES } from '../../modules/guides/topics.js';
import { Settings } from '../../platform/config/settings.js';
import { linkOnSite, readManualFile } from '../../platform/manual-files.js';
import { PageErrors } from '../page.errors.js';

/** Each page's title, by the name of its file in docs/. */
export const MANUAL = {
  'Make Games': {
    'getting-started': 'Getting started',
    connect: 'Connect an agent',
    oauth: 'Tokens and OAuth',
    tools: 'Publishing',
    teams: 'Editors and remixes',
    playtests: 'Playtests',
    'live-games': 'Live Games',
    store: 'Store and tips',
    rooms: 'Rooms',
    matches: 'Matches',
    site: 'The site',
    playing: 'Playing',
    embeds: 'Embeds and sharing',
  },
  Guides: Object.fromEntries(
    Object.entries(GUIDES).map(([topic, title]) => [`guides/${topic}`, title]),
  ),
  Reference: {
    glossary: 'Glossary',
    'tool-reference': 'Tool reference',
    'game-sdk': 'Game SDK',
    validation: 'Validation',
    mcp: 'MCP endpoint',
    auth: 'Getting a credential',
  },
  'Run a server': {
    operations: 'Running a server',
    deploying: 'Deploying',
    mail: 'Mail',
    scaling: 'Scaling',
    settings: 'Settings',
    benchmarks: 'Benchmarks',
    architecture: 'Architecture',
    'add-a-feature': 'Add a feature',
    development: 'Development',
  },
};

export const FIRST_PAGE = 'getting-started';

const TITLES = new Map(Object.values(MANUAL).flatMap((pages) => Object.entries(pages)));

const markdownFor = (file: string) =>
  new Marked(gfmHeadingId(), {
    walkTokens(token) {
      if (token.type === 'link') token.href = linkOnSite(token.href as string, file);
    },
    hooks: {
      // What scrolls sideways must be reachable by keyboard.
      postprocess: (html) => html.replace(/<(pre|table)>/g, '<$1 tabindex="0">'),
    },
  });

/** The files in docs/, with this server's address in place of the default one. */
@Injectable()
export class Manual {
  private readonly rendered = new Map<string, string>();

  constructor(private readonly settings: Settings) {}

  text(file: string): Promise<string> {
    return readManualFile(file, this.settings.PUBLIC_URL);
  }

  /** Our own Markdown, so its HTML is trusted. */
  async page(name: string): Promise<{ title: string; html: string }> {
    const title = TITLES.get(name);
    if (!title) throw PageErrors.unknownManualPage();
    const file = `${name}.md`;
    const html =
      this.rendered.get(name) ?? markdownFor(file).parse(await this.text(file), { async: false });
    this.rendered.set(name, html);
    return { title, html };
  }
}
