import { readFileSync } from 'node:fs';
import { Injectable } from '@nestjs/common';
import { McpApp, type AppPage } from '../../mcp/apps/mcp-app.decorator.js';
import { Settings } from '../../platform/config/settings.js';
import { packageFile } from '../../platform/package.js';

export const GAME_APP = 'ui://miradock/game.html';

/** The page that frames an embed in a chat. It is built from src/browser/chat. */
@Injectable()
export class GameApp {
  private html: string | undefined;

  constructor(private readonly settings: Settings) {}

  @McpApp({ uri: GAME_APP, name: 'game', title: 'A Game to play' })
  page(): AppPage {
    const site = [this.settings.PUBLIC_URL];
    return {
      html: (this.html ??= readFileSync(packageFile('dist/chat-app.html'), 'utf8')),
      ui: {
        csp: { frameDomains: site, resourceDomains: site },
        permissions: { clipboardWrite: {} },
        availableDisplayModes: ['inline', 'fullscreen'],
        prefersBorder: true,
      },
    };
  }
}
