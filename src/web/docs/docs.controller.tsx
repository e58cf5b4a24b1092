import { Controller, Get, Header, Param, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { SpecificationService } from '../../modules/game-sdk/specification.service.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { Layout } from '../layout/layout.js';
import { sendPage } from '../layout/send-page.js';
import { Tabs } from '../parts/navigation.js';
import { FIRST_PAGE, MANUAL, Manual } from './manual.js';

const PlainText = () => Header('content-type', 'text/plain; charset=utf-8');

@Controller()
@Allow('anyone-alike')
export class DocsController {
  constructor(
    private readonly specification: SpecificationService,
    private readonly manual: Manual,
  ) {}

  @Get(['docs', 'docs/:name', 'docs/guides/:topic'])
  @Allow('anyone')
  async page(
    @Param('name') given: string | undefined,
    @Param('topic') topic: string | undefined,
    @CurrentAccount() account: Account | null,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const name = topic === undefined ? (given ?? FIRST_PAGE) : `guides/${topic}`;
    const { title, html } = await this.manual.page(name);
    sendPage(
      reply,
      <Layout title={title} account={account} next={`/docs/${name}`}>
        <div class="page wide manual">
          <button type="button" class="button quiet" popovertarget="docs-menu">
            Docs menu
          </button>
          {/* A wide window shows it always, beside the page. */}
          <aside id="docs-menu" popover="auto">
            {Object.entries(MANUAL).map(([part, pages]) => (
              <>
                <small>{part}</small>
                <Tabs
                  look="contents"
                  label={part}
                  at={`/docs/${name}`}
                  links={Object.fromEntries(
                    Object.entries(pages).map(([file, text]) => [`/docs/${file}`, text]),
                  )}
                />
              </>
            ))}
          </aside>
          <main class="prose" dangerouslySetInnerHTML={{ __html: html }} />
        </div>
      </Layout>,
    );
  }

  @Get('docs/game-sdk.d.ts')
  @PlainText()
  gameSdkTypes(): Promise<string> {
    return this.manual.text('game-sdk.d.ts');
  }

  @Get('llms-full.txt')
  @PlainText()
  gameSdkText(): string {
    return this.specification.markdown;
  }

  @Get('llms.txt')
  @PlainText()
  overview(): Promise<string> {
    return this.manual.text('llms.txt');
  }

  @Get('auth.md')
  @Header('content-type', 'text/markdown; charset=utf-8')
  authGuide(): Promise<string> {
    return this.manual.text('auth.md');
  }
}
