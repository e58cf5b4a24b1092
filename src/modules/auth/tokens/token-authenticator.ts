import { Injectable } from '@nestjs/common';
import type { Caller, CallerAuthenticator } from '../../../mcp/caller.js';
import { Batcher } from '../../../platform/batcher.js';
import { Clock, MINUTE } from '../../../platform/clock.js';
import { Database } from '../../../platform/database/database.js';
import { hashSecret } from '../../../platform/secrets.js';
import { McpToken } from './mcp-token.entity.js';
import { TOKEN_PREFIX } from './tokens.service.js';

type ValidToken = Pick<McpToken, 'id' | 'accountId' | 'kind' | 'secretHash' | 'lastUsedAt'>;

/** Asks the database for every request, so a revocation holds at once in every process. */
@Injectable()
export class TokenAuthenticator implements CallerAuthenticator {
  private readonly tokens = new Batcher((hashes: string[]) => this.lookUp(hashes));

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async authenticate(bearer: string): Promise<Caller | null> {
    const token = bearer.startsWith(TOKEN_PREFIX) && (await this.tokens.load(hashSecret(bearer)));
    if (!token) return null;
    // To the minute, or every request would wait for the disk.
    if (!token.lastUsedAt || token.lastUsedAt <= this.clock.fromNow(-MINUTE)) {
      // The requests of one batch share this object, so only the first of them writes.
      token.lastUsedAt = this.clock.now();
      await this.database.repository(McpToken).update(token.id, { lastUsedAt: token.lastUsedAt });
    }
    return { accountId: token.accountId, credentialId: token.id, canWrite: token.kind === 'write' };
  }

  private async lookUp(hashes: string[]): Promise<(ValidToken | undefined)[]> {
    const tokens = await this.database.query<ValidToken>(
      `SELECT id, account_id AS "accountId", kind, secret_hash AS "secretHash", last_used_at AS "lastUsedAt"
       FROM mcp_tokens t
       WHERE secret_hash = ANY($1) AND (SELECT suspended_at FROM accounts WHERE id = t.account_id) IS NULL`,
      [hashes],
    );
    return hashes.map((hash) => tokens.find(({ secretHash }) => secretHash === hash));
  }
}
