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

const connected = (stripe, id) =>
  check(stripe.accounts.get(id), `No access to ${id}.`, 403, 'account_invalid');

/** A direct charge's objects exist only on the account that was charged for. */
const checkoutsOf = (stripe, account) =>
  [...stripe.checkouts.values()].filter((one) => one.account === connected(stripe, account).id);
const checkoutOf = (stripe, { id, account }) =>
  check(
    checkoutsOf(stripe, account).find((one) => one.id === id),
    `No such session: ${id}.`,
    404,
  );
const paidBy = (stripe, { params, account }) =>
  checkoutsOf(stripe, account).filter(({ intent }) => intent?.id === params.payment_intent);

function show({ intent, ...checkout }, params = {}) {
  const isExpanded = params['expand[0]'] === 'payment_intent.latest_charge';
  return { ...checkout, payment_intent: (isExpanded ? intent : intent?.id) ?? null };
}

/** The calls that the product makes, each with the rules that Stripe documents for it. */
export const API_ROUTES = {
  'POST /v2/core/accounts'(stripe, { params }) {
    check(params.identity?.country, 'identity.country is required.');
    check(params.identity.country !== 'aq', 'Accounts in AQ are not supported.');
    const account = {
      id: stripe.id('acct'),
      ...params,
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

  'GET /v1/accounts/:id': (stripe, { id }) => connected(stripe, id),

  'POST /v1/checkout/sessions'(stripe, { params, account }) {
    const amount = Number(params['line_items[0][price_data][unit_amount]']);
    const fee = params['payment_intent_data[application_fee_amount]'];
    check(connected(stripe, account).charges_enabled, 'The account cannot take charges.');
    check(amount >= 50 && amount <= 99_999_999, 'The amount is out of range.');
    check(fee === undefined || /^[1-9]\d*$/.test(fee), 'The fee must be a positive integer.');
    check(params.expires_at - Date.now() / 1000 >= 30 * 60, 'expires_at is too soon.');
    const id = stripe.id('cs');
    const checkout = {
      id,
      account,
      url: `${stripe.url}/pay/${id}`,
      status: 'open',
      payment_status: 'unpaid',
      amount_total: amount,
      fee: Number(fee ?? 0),
      success_url: params.success_url,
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

  'GET /v1/disputes': (stripe, call) => ({
    data: paidBy(stripe, call).flatMap(({ dispute }) => dispute ?? []),
  }),

  'POST /v1/refunds'(stripe, call) {
    const [checkout] = paidBy(stripe, call);
    check(checkout?.intent.latest_charge.amount_refunded === 0, 'The charge is already refunded.');
    if (call.params.refund_application_fee === 'true') {
      check(checkout.fee > 0, 'The charge has no application fee.');
      checkout.fee = 0;
    }
    stripe.refund(checkout).catch(() => {});
    return { id: stripe.id('re'), status: 'succeeded' };
  },
};
