import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { Controller, Get, Header, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { marked } from 'marked';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { SpecificationService } from '../../modules/game-sdk/specification.service.js';
import { Settings } from '../../platform/config/settings.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { packageFile } from '../../platform/package.js';
import { Layout } from '../layout/layout.js';
import { sendPage } from '../layout/send-page.js';

@Controller()
export class DocsController {
  /** Our own Markdown, so its HTML is trusted. */
  private readonly specificationHtml: string;
  private readonly types = readFileSync(packageFile('docs/game-sdk.d.ts'), 'utf8');

  constructor(
    private readonly specification: SpecificationService,
    private readonly settings: Settings,
  ) {
    this.specificationHtml = marked(specification.markdown, { async: false });
  }

  @Get('docs/game-sdk')
  @Allow('anyone')
  gameSdk(@CurrentAccount() account: Account | null, @Res() reply: FastifyReply): void {
    sendPage(
      reply,
      <Layout title="Game SDK" account={account}>
        <main class="page prose" dangerouslySetInnerHTML={{ __html: this.specificationHtml }} />
      </Layout>,
    );
  }

  @Get('docs/game-sdk.d.ts')
  @Allow('anyone-alike')
  @Header('content-type', 'text/plain; charset=utf-8')
  gameSdkTypes(): string {
    return this.types;
  }

  @Get('llms-full.txt')
  @Allow('anyone-alike')
  @Header('content-type', 'text/plain; charset=utf-8')
  gameSdkText(): string {
    return this.specification.markdown;
  }

  @Get('llms.txt')
  @Allow('anyone-alike')
  @Header('content-type', 'text/plain; charset=utf-8')
  overview(): Promise<string> {
    return this.forThisServer('docs/llms.txt');
  }

  @Get('auth.md')
  @Allow('anyone-alike')
  @Header('content-type', 'text/markdown; charset=utf-8')
  authGuide(): Promise<string> {
    return this.forThisServer('docs/auth.md');
  }

  /** The manual is written for a server on the default address. */
  private async forThisServer(path: string): Promise<string> {
    const text = await readFile(packageFile(path), 'utf8');
    return text.replaceAll('http://127.0.0.1:3000', this.settings.PUBLIC_URL);
  }
}
