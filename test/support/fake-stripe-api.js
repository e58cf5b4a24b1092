export class Refusal extends Error {
  constructor(message, status = 400, code = undefined) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

function check(holds, message, status, code) {
  if (!holds) throw new Refusal(message, status, code);
  return holds;
}

function connected(stripe, id) {
  const account = check(stripe.accounts.get(id), `No access to ${id}.`, 403, 'account_invalid');
  check(
    account.livemode || !stripe.livemode,
    `The account ${id} was a test account created with a testmode key, and therefore can only be used with testmode keys.`,
  );
  return account;
}

const assertConnect = (stripe) =>
  check(
    stripe.hasConnect,
    'Accounts v2 is not enabled for your platform.',
    400,
    'accounts_v2_access_blocked',
  );

/** The platform is in the US. Accounts in these countries are paid out in euros. */
const EURO_COUNTRIES = ['de', 'ie'];
const EUROS_PER_DOLLAR = 0.86;

function assertChargeable(seller, params, amount, fee) {
  const { country } = seller.identity;
  check(seller.charges_enabled, 'The account cannot take charges.');
  check(
    !seller.managedPaymentsByDefault || params['managed_payments[enabled]'] === 'false',
    'You specified a Stripe-Account header, but Managed Payments cannot be used with Connect.',
  );
  check(amount <= 99_999_999, 'The amount is too large.', 400, 'amount_too_large');
  check(
    amount * (EURO_COUNTRIES.includes(country) ? EUROS_PER_DOLLAR : 1) >= 50,
    "The Checkout Session's total amount must convert to at least 50 cents.",
    400,
    'amount_too_small',
  );
  if (fee === undefined) return;
  check(/^[1-9]\d*$/.test(fee), 'The fee must be a positive integer.');
  check(
    country !== 'br',
    "Stripe doesn't currently support application fees for platforms in US with connected accounts in BR.",
  );
}

/** A direct charge's objects exist only on the account that was charged for. */
const checkoutsOf = (stripe, account) =>
  [...stripe.checkouts.values()].filter((one) => one.account === connected(stripe, account).id);
const checkoutOf = (stripe, { id, account }) =>
  check(
    checkoutsOf(stripe, account).find((one) => one.id === id),
    `No such session: ${id}.`,
    404,
    'resource_missing',
  );

function paidBy(stripe, { params, account }) {
  const id = params.payment_intent;
  const found = checkoutsOf(stripe, account).filter(({ intent }) => id && intent?.id === id);
  check(
    found.every(({ livemode }) => livemode === stripe.livemode),
    `No such payment_intent: '${id}'; a similar object exists in test mode.`,
    400,
    'resource_missing',
  );
  return found;
}

function show({ intent, ...checkout }, params = {}) {
  const isExpanded = params['expand[0]'] === 'payment_intent.latest_charge';
  return { ...checkout, payment_intent: (isExpanded ? intent : intent?.id) ?? null };
}

/** What a restricted key needs for a call, by the names in Stripe's permissions reference. */
export function permissionsFor(method, path, params) {
  const level = method === 'GET' ? 'read' : 'write';
  const resource = Object.entries({
    '/v2/core/account': 'v2_account_storer',
    '/v2/core/event_destinations': 'webhook',
    '/v1/accounts': 'connected_account',
    '/v1/checkout/sessions': 'checkout_session',
    '/v1/payment_intents': 'payment_intent',
    '/v1/disputes': 'dispute',
    '/v1/refunds': 'charge',
  }).find(([prefix]) => path.startsWith(prefix))[1];
  const expanded = params['expand[0]'] ? ['payment_intent_read', 'charge_read'] : [];
  return [`${resource}_${level}`, ...expanded];
}

/** The calls that the product makes, each with the rules that Stripe documents for it. */
export const API_ROUTES = {
  'POST /v2/core/accounts'(stripe, { params }) {
    assertConnect(stripe);
    const country = check(params.identity?.country, 'identity.country is required.');
    check(!['aq', 'zz'].includes(country), `Accounts in ${country} are not supported.`);
    const account = {
      id: stripe.id('acct'),
      ...params,
      livemode: stripe.livemode,
      charges_enabled: false,
      payouts_enabled: false,
    };
    stripe.accounts.set(account.id, account);
    return account;
  },

  'POST /v2/core/account_links'(stripe, { params }) {
    const account = connected(stripe, params.account);
    account.return_url = params.use_case.account_onboarding.return_url;
    return { url: `${stripe.url}/onboard/${account.id}` };
  },

  'GET /v2/core/accounts': (stripe) => assertConnect(stripe) && { data: [] },

  'GET /v2/core/event_destinations'(stripe, { params }) {
    const showsUrl = params['include[0]'] === 'webhook_endpoint.url';
    const destination = {
      type: 'webhook_endpoint',
      status: 'enabled',
      event_payload: 'snapshot',
      events_from: ['@accounts'],
      enabled_events: ['*'],
      webhook_endpoint: { url: showsUrl ? stripe.webhookUrl : null },
      ...stripe.destination,
    };
    return { data: stripe.webhookUrl ? [destination] : [], next_page_url: null };
  },

  'GET /v1/accounts': (stripe) => ({ data: [...stripe.accounts.values()].slice(0, 1) }),

  'GET /v1/accounts/:id': (stripe, { id }) => connected(stripe, id),

  'POST /v1/checkout/sessions'(stripe, { params, account }) {
    const amount = Number(params['line_items[0][price_data][unit_amount]']);
    const fee = params['payment_intent_data[application_fee_amount]'];
    assertChargeable(connected(stripe, account), params, amount, fee);
    check(params.expires_at - Date.now() / 1000 >= 30 * 60, 'expires_at is too soon.');
    const id = stripe.id('cs');
    const checkout = {
      id,
      account,
      livemode: stripe.livemode,
      url: `${stripe.url}/pay/${id}`,
      status: 'open',
      payment_status: 'unpaid',
      amount_total: amount,
      fee: Number(fee ?? 0),
      success_url: params.success_url,
      cancel_url: params.cancel_url,
    };
    stripe.checkouts.set(id, checkout);
    return show(checkout);
  },

  'GET /v1/checkout/sessions/:id': (stripe, call) => show(checkoutOf(stripe, call), call.params),

  'GET /v1/checkout/sessions': (stripe, call) => ({
    data: paidBy(stripe, call).map((one) => show(one)),
  }),

  'POST /v1/checkout/sessions/:id/expire'(stripe, call) {
    const checkout = checkoutOf(stripe, call);
    check(checkout.status === 'open', 'Only an open session can be expired.');
    stripe.expire(checkout).catch(() => {});
    return show(checkout);
  },

  'GET /v1/payment_intents': (stripe, { account }) => ({
    data: checkoutsOf(stripe, account).flatMap(({ intent }) => intent ?? []),
  }),

  'GET /v1/disputes': (stripe, call) => ({
    data: paidBy(stripe, call).flatMap(({ dispute }) => dispute ?? []),
  }),

  'POST /v1/refunds'(stripe, call) {
    const [checkout] = paidBy(stripe, call);
    check(checkout, 'No such payment_intent.', 400, 'resource_missing');
    check(checkout.intent.latest_charge.amount_refunded === 0, 'The charge is already refunded.');
    if (call.params.refund_application_fee === 'true') {
      check(checkout.fee > 0, 'The charge has no application fee.');
      checkout.fee = 0;
    }
    stripe.refund(checkout).catch(() => {});
    return { id: stripe.id('re'), status: 'succeeded' };
  },
};
