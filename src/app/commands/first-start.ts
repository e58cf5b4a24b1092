import type { INestApplicationContext } from '@nestjs/common';
import { AccountsService } from '../../modules/accounts/accounts.service.js';
import {
  generatePassword,
  PasswordsService,
} from '../../modules/auth/passwords/passwords.service.js';
import { connectCommand } from '../../modules/auth/tokens/connect-command.js';
import { TokensService } from '../../modules/auth/tokens/tokens.service.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { AppError } from '../../platform/errors.js';

/** On a database with no accounts, makes an admin and prints how to use it. */
export async function welcomeFirstAdmin(app: INestApplicationContext): Promise<void> {
  if (await app.get(AccountsService).anyExist()) return;
  const password = generatePassword();
  let token: string;
  try {
    token = await app.get(Database).transaction(async () => {
      const admin = await app.get(PasswordsService).createAccount('admin', password, true);
      return app.get(TokensService).create(admin.id, 'write', 'First start');
    });
  } catch (error) {
    // The username is taken: a process that started at the same moment is printing this.
    if (error instanceof AppError) return;
    throw error;
  }
  const { PUBLIC_URL, fullMcpUrl } = app.get(Settings);
  // Not through the logger: these secrets are for the person at the terminal.
  console.log(`
MiraDock is ready. Keep what follows, as it is shown only once.

  URL          ${PUBLIC_URL}
  Sign in      ${PUBLIC_URL}/login
  Username     admin
  Password     ${password}
  Write token  ${token}

Connect Claude Code with this line. Other MCP clients take the same URL and header.

  ${connectCommand(fullMcpUrl, token)}
`);
}
