import type { FastifyReply } from 'fastify';
import type { Account } from '../../modules/accounts/account.entity.js';
import { Layout } from './layout.js';
import { sendPage } from './send-page.js';

/** Leaves the site after a form. Browsers hold a redirect to the page's `form-action`, and not this. */
export function sendAway(reply: FastifyReply, account: Account, place: string, url: string): void {
  sendPage(
    reply,
    <Layout title={`Going to ${place}`} account={account}>
      <main class="page narrow centred">
        <h1>Going to {place}…</h1>
        <a class="button" href={url}>
          Continue
        </a>
      </main>
    </Layout>,
    { refresh: `0; url=${url}` },
  );
}
