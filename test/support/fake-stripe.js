import { createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { API_ROUTES, Refusal } from './fake-stripe-api.js';

const KEY = 'sk_test_fake';
const SECRET = 'whsec_fake';

const page = (title, button) =>
  `<!doctype html><title>Fake Stripe</title><h1>${title}</h1><form method="post"><button>${button}</button></form>`;

/** Stands in for Stripe on loopback: the calls that we make, its two hosted pages, and its webhooks. */
export class FakeStripe {
  accounts = new Map();
  checkouts = new Map();
  /** Every event so far. */
  events = [];
  /** Where events go as they happen. Unset, they are lost. */
  webhookUrl;
  /** Runs after an API answer is fixed and before it is sent. Throw to lose the answer. */
  beforeAnswer = () => {};
  #answers = new Map();
  #server = createServer((request, response) => this.#serve(request, response));

  static async start() {
    const stripe = new FakeStripe();
    await once(stripe.#server.listen(0, '127.0.0.1').unref(), 'listening');
    stripe.url = `http://127.0.0.1:${stripe.#server.address().port}`;
    stripe.env = {
      STRIPE_SECRET_KEY: KEY,
      STRIPE_WEBHOOK_SECRET: SECRET,
      STRIPE_API_URL: stripe.url,
    };
    return stripe;
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  id = (prefix) => `${prefix}_${randomBytes(8).toString('hex')}`;
  checkoutAt = (url) => this.checkouts.get(url.split('/').at(-1));
  accountOf = ({ id }) =>
    [...this.accounts.values()].findLast(({ metadata }) => metadata.miradock_account === id);

  updateAccount(account, change) {
    return this.#emit('account.updated', account.id, Object.assign(account, change));
  }

  finishOnboarding(account) {
    const done = { details_submitted: true, charges_enabled: true, payouts_enabled: true };
    return this.updateAccount(account, done);
  }

  disconnect(account) {
    this.accounts.delete(account.id);
    return this.#emit('account.application.deauthorized', account.id, { id: 'ca_fake' });
  }

  /** With `delayed`, as by bank debit: `clear` ends it. */
  pay(checkout, { delayed = false } = {}) {
    if (checkout.status !== 'open') throw new Error(`The checkout is ${checkout.status}.`);
    checkout.status = 'complete';
    checkout.intent = {
      id: this.id('pi'),
      status: 'processing',
      currency: 'usd',
      amount_received: 0,
    };
    if (!delayed) this.#receive(checkout);
    return this.#emitFor(checkout, 'checkout.session.completed');
  }

  clear(checkout, succeeds) {
    if (succeeds) this.#receive(checkout);
    else checkout.intent.status = 'requires_payment_method';
    return this.#emitFor(
      checkout,
      `checkout.session.async_payment_${succeeds ? 'succeeded' : 'failed'}`,
    );
  }

  expire(checkout) {
    checkout.status = 'expired';
    return this.#emitFor(checkout, 'checkout.session.expired');
  }

  refund(checkout, cents = checkout.amount_total) {
    const charge = checkout.intent.latest_charge;
    charge.amount_refunded += cents;
    return this.#emit('charge.refunded', checkout.account, charge);
  }

  dispute(checkout, status) {
    const isNew = !checkout.dispute;
    checkout.intent.latest_charge.disputed = true;
    checkout.dispute = {
      id: 'dp_1',
      payment_intent: checkout.intent.id,
      amount: checkout.amount_total,
      status,
    };
    return this.#emit(
      `charge.dispute.${isNew ? 'created' : 'closed'}`,
      checkout.account,
      checkout.dispute,
    );
  }

  /** What a connected account has been left with, before Stripe's own fees. */
  balanceOf(account) {
    return [...this.checkouts.values()]
      .filter((checkout) => checkout.account === account.id && checkout.payment_status === 'paid')
      .reduce((sum, { amount_total, fee, intent, dispute }) => {
        const withdrawn = /^(needs_response|lost)$/.test(dispute?.status) ? dispute.amount : 0;
        return sum + amount_total - fee - intent.latest_charge.amount_refunded - withdrawn;
      }, 0);
  }

  /** Posts an event signed as Stripe signs them, and gives the status. */
  async deliver(event, { url = this.webhookUrl, secret = SECRET, ageSeconds = 0 } = {}) {
    const body = JSON.stringify(event, null, 2);
    const time = Math.floor(Date.now() / 1000) - ageSeconds;
    const signature = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex');
    const headers = {
      'content-type': 'application/json',
      'stripe-signature': `t=${time},v1=${signature}`,
    };
    return (await fetch(url, { method: 'POST', headers, body })).status;
  }

  #receive(checkout) {
    checkout.payment_status = 'paid';
    const { intent } = checkout;
    const charge = {
      id: this.id('ch'),
      payment_intent: intent.id,
      amount_refunded: 0,
      disputed: false,
    };
    Object.assign(intent, {
      status: 'succeeded',
      amount_received: checkout.amount_total,
      latest_charge: charge,
    });
  }

  #emitFor({ id, account, intent, status, payment_status }, type) {
    return this.#emit(type, account, {
      id,
      status,
      payment_status,
      payment_intent: intent?.id ?? null,
    });
  }

  async #emit(type, account, object) {
    const event = structuredClone({
      id: this.id('evt'),
      object: 'event',
      type,
      account,
      data: { object },
    });
    this.events.push(event);
    if (this.webhookUrl) await this.deliver(event);
    return event;
  }

  async #serve(request, response) {
    const url = new URL(request.url, this.url);
    const body = await text(request);
    if (!/^\/v[12]\//.test(url.pathname)) return this.#servePage(request, url, response);
    const key = request.headers['idempotency-key'];
    const [status, json] = this.#answers.get(key) ?? this.#answer(request, url, body);
    if (key) this.#answers.set(key, [status, json]);
    try {
      await this.beforeAnswer(`${request.method} ${url.pathname}`);
      response.writeHead(status, { 'content-type': 'application/json' }).end(json);
    } catch {
      response.writeHead(503).end('{"error":{"type":"api_error","message":"Down"}}');
    }
  }

  #answer({ method, headers }, { pathname, searchParams }, body) {
    try {
      if (headers.authorization !== `Bearer ${KEY}`) throw new Refusal('Invalid API key.', 401);
      const form = method === 'GET' ? searchParams : new URLSearchParams(body);
      const params = pathname.startsWith('/v2/') ? JSON.parse(body) : Object.fromEntries(form);
      const id = /[a-z]+_[0-9a-f]{16}/.exec(pathname)?.[0];
      const route = API_ROUTES[`${method} ${pathname.replace(id, ':id')}`];
      if (!route) throw new Refusal('Unrecognized request URL.', 404);
      return [200, JSON.stringify(route(this, { id, params, account: headers['stripe-account'] }))];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const refusal = { type: 'invalid_request_error', code: error.code, message: error.message };
      return [error.status, JSON.stringify({ error: refusal })];
    }
  }

  async #servePage({ method }, { pathname }, response) {
    const id = pathname.split('/').at(-1);
    const [checkout, account] = [this.checkouts.get(id), this.accounts.get(id)];
    if (!checkout && !account) return response.writeHead(404).end();
    if (method === 'GET') {
      const html = checkout
        ? page(`${checkout.amount_total} cents`, 'Pay')
        : page('Onboarding', 'Finish');
      return response.writeHead(200, { 'content-type': 'text/html' }).end(html);
    }
    await (checkout ? this.pay(checkout) : this.finishOnboarding(account));
    response.writeHead(303, { location: checkout?.success_url ?? account.return_url }).end();
  }
}
