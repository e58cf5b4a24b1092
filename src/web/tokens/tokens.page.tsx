import type { Account } from '../../modules/accounts/account.entity.js';
import { connectCommand } from '../../modules/auth/tokens/connect-command.js';
import type { McpToken } from '../../modules/auth/tokens/mcp-token.entity.js';
import { Layout } from '../layout/layout.js';
import { Time } from '../layout/time.js';
import { LONGEST_TOKEN_NAME } from './token.form.js';

interface Props {
  account: Account;
  publicUrl: string;
  tokens: McpToken[];
  created?: string;
}

export function TokensPage({ account, publicUrl, tokens, created }: Props) {
  return (
    <Layout title="MCP tokens" account={account}>
      <main class="page stack">
        <h1>MCP tokens</h1>
        <p>
          A token lets an agent act as you at <code>{publicUrl}/mcp</code>. Give each agent its own,
          so that you can revoke one and keep the rest.
        </p>
        {created && <NewToken publicUrl={publicUrl} token={created} />}
        <form class="card fields" method="post" action="/app/mcp">
          <label>
            Name
            <input name="name" maxLength={LONGEST_TOKEN_NAME} placeholder="Laptop agent" />
          </label>
          <label>
            Access
            <select name="kind">
              <option value="write">Write: publish and change</option>
              <option value="read">Read: validate and look</option>
            </select>
          </label>
          <button class="button">Create token</button>
        </form>
        <h2>Your tokens</h2>
        {tokens.length === 0 ? (
          <p class="muted">You have none yet. Create one above to connect an agent.</p>
        ) : (
          <ul class="card rows">{tokens.map(TokenRow)}</ul>
        )}
      </main>
    </Layout>
  );
}

function NewToken({ publicUrl, token }: { publicUrl: string; token: string }) {
  return (
    <section class="notice success stack" role="status">
      <h2>Copy your token now</h2>
      <p>It is stored only as a hash, so this is the one time you can see it.</p>
      <pre class="secret" id="new-token">
        {token}
      </pre>
      <p>To connect Claude Code, run this. Other clients take the same URL and header.</p>
      <pre class="secret">{connectCommand(publicUrl, token)}</pre>
    </section>
  );
}

function TokenRow({ id, name, kind, ending, createdAt, lastUsedAt }: McpToken) {
  return (
    <li>
      <div>
        <strong>
          <bdi>{name}</bdi>
        </strong>{' '}
        <span class="badge">{kind}</span> <code>…{ending}</code>
        <small>
          Created <Time at={createdAt} /> ·{' '}
          {lastUsedAt ? (
            <>
              Last used <Time at={lastUsedAt} />
            </>
          ) : (
            'Never used'
          )}
        </small>
      </div>
      <form method="post" action={`/app/mcp/${id}/revoke`}>
        <button class="button danger" aria-label={`Revoke ${name}`}>
          Revoke
        </button>
      </form>
    </li>
  );
}
