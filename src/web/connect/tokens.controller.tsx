import { Body, Controller, Get, Param, ParseUUIDPipe, Post, Redirect, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { CurrentAccount } from '../../modules/auth/current-account.decorator.js';
import { ConnectionsService } from '../../modules/auth/oauth/connections.service.js';
import { TokensService } from '../../modules/auth/tokens/tokens.service.js';
import { Settings } from '../../platform/config/settings.js';
import { Allow } from '../../platform/http/allow.decorator.js';
import { sendPage } from '../layout/send-page.js';
import { TokenForm } from './token.form.js';
import { TokensPage } from './tokens.page.js';

@Controller('app')
@Allow('signed-in')
export class TokensController {
  constructor(
    private readonly settings: Settings,
    private readonly tokens: TokensService,
    private readonly connections: ConnectionsService,
  ) {}

  @Get('mcp')
  list(@CurrentAccount() account: Account, @Res() reply: FastifyReply): Promise<void> {
    return this.show(reply, account);
  }

  @Post('mcp')
  async create(
    @CurrentAccount() account: Account,
    @Body() { kind, name }: TokenForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.show(reply, account, await this.tokens.create(account.id, kind, name || 'Unnamed'));
  }

  @Post('mcp/:id/revoke')
  @Redirect('/app/mcp', 303)
  revoke(
    @CurrentAccount() account: Account,
    @Param('id', ParseUUIDPipe) id: string,
  ): Promise<void> {
    return this.tokens.revoke(account.id, id);
  }

  @Post('mcp/:id/disconnect')
  @Redirect('/app/mcp', 303)
  disconnect(
    @CurrentAccount() account: Account,
    @Param('id', ParseUUIDPipe) id: string,
  ): Promise<void> {
    return this.connections.revoke(account.id, id);
  }

  private async show(reply: FastifyReply, account: Account, created?: string): Promise<void> {
    const tokens = await this.tokens.list(account.id);
    sendPage(
      reply,
      <TokensPage
        account={account}
        mcpUrl={this.settings.fullMcpUrl}
        tokens={tokens}
        connections={await this.connections.list(account.id)}
        created={created}
      />,
    );
  }
}
