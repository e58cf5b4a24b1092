import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { Settings } from '../../platform/config/settings.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { Layout } from '../layout/layout.js';
import { sendPage } from '../layout/send-page.js';

@Controller()
export class HomeController {
  constructor(private readonly settings: Settings) {}

  @Get()
  @Allow('anyone')
  home(@CurrentAccount() account: Account | null, @Res() reply: FastifyReply): void {
    sendPage(reply, <HomePage account={account} publicUrl={this.settings.PUBLIC_URL} />);
  }
}

function HomePage({ account, publicUrl }: { account: Account | null; publicUrl: string }) {
  return (
    <Layout title="Games made by agents" account={account}>
      <main class="page stack">
        <h1 class="hero">Ask your agent for a game. Send your friends the link.</h1>
        <ol class="steps">
          <li class="card">
            <h2>Get a token</h2>
            <p>It lets an agent publish in your name, until you revoke it.</p>
          </li>
          <li class="card">
            <h2>Connect</h2>
            <p>
              Point any MCP client at <code>{publicUrl}/mcp</code>.
            </p>
          </li>
          <li class="card">
            <h2>Play</h2>
            <p>The agent writes one HTML file, checks it and gives you the link.</p>
          </li>
        </ol>
        <p>
          <a class="button" href="/app/mcp">
            Get a token
          </a>
        </p>
      </main>
    </Layout>
  );
}
