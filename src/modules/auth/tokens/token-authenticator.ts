import { Injectable } from '@nestjs/common';
import type { Caller, CallerAuthenticator } from '../../../mcp/caller.js';
import { Clock, MINUTE } from '../../../platform/clock.js';
import { Coalescer } from '../../../platform/coalescer.js';
import { Database } from '../../../platform/database/database.js';
import { hashSecret } from '../../../platform/secrets.js';
import { McpToken } from './mcp-token.entity.js';
import { TOKEN_PREFIX } from './tokens.service.js';

/** Asks the database for every request, so a revocation holds at once in every process. */
@Injectable()
export class TokenAuthenticator implements CallerAuthenticator {
  private readonly lookups = new Coalescer<Caller | null>();

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async authenticate(bearer: string): Promise<Caller | null> {
    if (!bearer.startsWith(TOKEN_PREFIX)) return null;
    const secretHash = hashSecret(bearer);
    return (await this.lookups.join(secretHash, () => this.lookUp(secretHash))).result;
  }

  private async lookUp(secretHash: string): Promise<Caller | null> {
    const [token] = await this.database.query<
      Pick<McpToken, 'id' | 'accountId' | 'kind' | 'lastUsedAt'>
    >(
      `SELECT t.id, t.account_id AS "accountId", t.kind, t.last_used_at AS "lastUsedAt"
       FROM mcp_tokens t JOIN accounts a ON a.id = t.account_id
       WHERE t.secret_hash = $1 AND a.suspended_at IS NULL`,
      [secretHash],
    );
    if (!token) return null;
    // To the minute, or every request would wait for the disk.
    if (!token.lastUsedAt || token.lastUsedAt <= this.clock.fromNow(-MINUTE)) {
      await this.database.repository(McpToken).update(token.id, { lastUsedAt: this.clock.now() });
    }
    return { accountId: token.accountId, credentialId: token.id, canWrite: token.kind === 'write' };
  }
}
