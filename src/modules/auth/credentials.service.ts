import { Injectable } from '@nestjs/common';
import type { Caller, CallerAuthenticator } from '../../mcp/caller.js';
import { Batcher } from '../../platform/batcher.js';
import { Clock, MINUTE } from '../../platform/clock.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { hashSecret } from '../../platform/secrets.js';
import { Connection } from './oauth/connection.entity.js';
import { McpToken } from './tokens/mcp-token.entity.js';
import { TOKEN_PREFIX } from './tokens/tokens.service.js';

interface Credential extends Caller {
  hash: string;
  lastUsedAt: Date | null;
}

const TOKENS = `
  SELECT secret_hash AS hash, t.id AS "credentialId", account_id AS "accountId", last_used_at AS "lastUsedAt",
    CASE WHEN is_sandbox THEN 'sandbox' ELSE 'token' END AS kind,
    kind = 'write' AS "canWrite", is_confined AS "isConfined"
  FROM mcp_tokens t JOIN accounts a ON a.id = t.account_id
  WHERE secret_hash = ANY($1) AND suspended_at IS NULL AND (expires_at IS NULL OR expires_at > $2)`;

const ACCESS_TOKENS = `
  SELECT id_hash AS hash, c.id AS "credentialId", account_id AS "accountId", last_used_at AS "lastUsedAt",
    'oauth' AS kind, payload::json ->> 'scope' ~ 'mcp:write' AS "canWrite", false AS "isConfined"
  FROM oauth_records r JOIN connections c ON c.id = r.connection_id JOIN accounts a ON a.id = c.account_id
  WHERE kind = 'AccessToken' AND id_hash = ANY($1) AND suspended_at IS NULL AND expires_at > $2
    AND payload::json ->> 'aud' = $3`;

/** Asks the database for every request, so a revocation holds at once in every process. */
@Injectable()
export class CredentialsService implements CallerAuthenticator {
  private readonly tokens = new Batcher((hashes: string[]) => this.lookUp(TOKENS, hashes));
  private readonly accessTokens = new Batcher((hashes: string[]) =>
    this.lookUp(ACCESS_TOKENS, hashes, this.settings.mcpUrl),
  );

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  async authenticate(bearer: string): Promise<Caller | null> {
    const [source, entity] = bearer.startsWith(TOKEN_PREFIX)
      ? [this.tokens, McpToken]
      : [this.accessTokens, Connection];
    const credential = await source.load(hashSecret(bearer));
    if (!credential) return null;
    const { hash, lastUsedAt, ...caller } = credential;
    // To the minute, or every request would wait for the disk.
    if (!lastUsedAt || lastUsedAt <= this.clock.fromNow(-MINUTE)) {
      // The requests of one batch share this object, so only the first of them writes.
      credential.lastUsedAt = this.clock.now();
      const use = { lastUsedAt: credential.lastUsedAt };
      await this.database
        .repository<McpToken | Connection>(entity)
        .update(caller.credentialId, use);
    }
    return caller;
  }

  /** Whether a token or a connection has not been revoked. */
  async exists(id: string): Promise<boolean> {
    const sql = 'SELECT FROM mcp_tokens WHERE id = $1 UNION SELECT FROM connections WHERE id = $1';
    return (await this.database.query(sql, [id])).length > 0;
  }

  private async lookUp(sql: string, hashes: string[], ...rest: unknown[]) {
    const found = await this.database.query<Credential>(sql, [hashes, this.clock.now(), ...rest]);
    return hashes.map((wanted) => found.find(({ hash }) => hash === wanted));
  }
}
