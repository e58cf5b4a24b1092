import { GamesService } from '../../src/modules/games/games.service.js';
import { SetupCheck } from '../../src/modules/store/setup-check.js';
import { MINUTE } from '../../src/platform/clock.js';
import { FakeStripe } from '../support/fake-stripe.js';
import { freePort } from '../support/ports.js';
import { runCommand } from '../support/processes.js';
import { useStore } from '../support/store.js';
import { until } from '../support/waiting.js';

const stripe = await FakeStripe.start();
const store = useStore(stripe, { LOG_LEVEL: 'silent' });
const { product } = store;

const ledger = () => product.sql('SELECT FROM purchases WHERE game_id = $1', [store.gameId]);
const pay = (checkout) => stripe.pay(checkout);

/** Runs the check, and gives the failures. A short `waitMs` is for a wait that must run out. */
async function failures({ onCheckout = pay, settings = {}, ...options } = {}) {
  const game = await product.app.get(GamesService).findById(store.gameId);
  const before = { ...product.settings };
  const found = [];
  Object.assign(product.settings, settings);
  try {
    const check = product.app.get(SetupCheck);
    for await (const finding of check.run({ game, waitMs: MINUTE, ...options })) {
      if (finding.status === 'action') await onCheckout(stripe.checkoutAt(finding.text));
      if (finding.status === 'failed') found.push(`${finding.subject}: ${finding.text}`);
    }
  } finally {
    Object.assign(product.settings, before);
  }
  expect(await ledger()).toEqual([]);
  return found;
}

const only = (pattern) => [expect.stringMatching(pattern)];

describe('the command', () => {
  const run = (args, env = {}) =>
    runCommand(['stripe', 'check', ...args], {
      ...product.databaseEnv,
      ...stripe.env,
      STRIPE_FEE_PERCENT: '7.5',
      PUBLIC_URL: product.url,
      ...env,
    });

  test('takes a sound set-up through a purchase and its refund, and leaves no trace', async () => {
    const running = run([store.playUrl.split('/').at(-1)]);
    const checkout = await until(
      () => [...stripe.checkouts.values()].filter(({ account }) => account === store.seller.id)[1],
    );
    await until(async () => {
      return (await product.sql('SELECT FROM purchases WHERE checkout_id = $1', [checkout.id]))[0];
    });
    await stripe.pay(checkout);
    const { code, stdout, stderr } = await running;
    expect([code, stderr]).toEqual([0, '']);
    expect(stdout.match(/(?<=^ok +)\w[^:]*/gm).join()).toBe(
      'Key,Connect,Permission,Permission,Endpoint,Server,Creator,Permission,Permission,Permission,Permission,Signing secret,Checkout,Delivery,Refund',
    );
    expect(stdout).toContain(checkout.url);
    expect(stdout).toContain('with a fee of $0.15');
    expect(stdout).not.toMatch(/rk_test_fake|whsec_/);
    expect([await ledger(), stripe.balanceOf(store.seller)]).toEqual([[], 0]);
  });

  test('refuses a live key, and sends Stripe nothing', async () => {
    const calls = [];
    stripe.beforeAnswer = (call) => calls.push(call);
    const { code, stdout } = await run([], { STRIPE_SECRET_KEY: 'sk_live_fake' });
    expect([code, stdout, calls]).toEqual([1, expect.stringMatching(/^FAILED .*live key/), []]);
  });
});

test.each([
  [{ key: 'rk_test_rolled' }, /^Key: .*Invalid API key.*STRIPE_SECRET_KEY/],
  [{ webhookUrl: undefined }, /^Endpoint: .*no test-mode endpoint at http.*--forwarded/],
  [{ destination: { status: 'disabled' } }, /^Endpoint: .*Enable it/],
  [{ destination: { event_payload: 'thin' } }, /^Endpoint: .*snapshot/],
  [{ destination: { events_from: ['@self'] } }, /^Endpoint: .*for connected accounts/],
  [
    { destination: { enabled_events: ['account.updated'] } },
    /^Endpoint: The endpoint is not sent account.application.deauthorized, .*charge.dispute.closed/,
  ],
])('it names the cause and the fix of %j', async (fault, pattern) => {
  Object.assign(stripe, fault);
  expect(await failures()).toEqual(only(pattern));
});

test('it names each permission that the key lacks', async () => {
  const onPlatform = ['v2_account_storer_write', 'connected_account_read', 'webhook_read'];
  const onSellers = [
    'checkout_session_write',
    'payment_intent_read',
    'charge_write',
    'dispute_read',
  ];
  for (const names of [onPlatform, onSellers]) {
    stripe.missingPermissions = names;
    expect(await failures()).toEqual(names.map((name) => expect.stringContaining(name)));
  }
});

test('it finds that Connect is not set up', async () => {
  stripe.hasConnect = false;
  expect((await failures())[0]).toMatch(/^Connect: .*Finish the Connect set-up/);
});

test('it finds settings that are missing, or that lead to no server', async () => {
  const PUBLIC_URL = `http://127.0.0.1:${await freePort()}`;
  expect(await failures({ settings: { STRIPE_SECRET_KEY: undefined } })).toEqual(
    only(/^Key: Payments are off/),
  );
  expect(await failures({ settings: { PUBLIC_URL }, isForwarded: true })).toEqual(
    only(/^Server: Nothing answers/),
  );
  expect(await failures({ settings: { PUBLIC_URL: stripe.url }, isForwarded: true })).toEqual(
    only(/^Server: .* 404\. Restart the server/),
  );
});

test('it asks for a Game whose Creator can sell', async () => {
  expect(await failures({ game: undefined })).toEqual(only(/^Creator: .*needs a Game/));
  await stripe.updateAccount(store.seller, { payouts_enabled: false });
  expect(await failures()).toEqual(only(/^Creator: .*on hold.*\/app\/earnings/));
});

test('it finds a secret that is not the one that Stripe signs with', async () => {
  stripe.signingSecret = 'whsec_other';
  expect(await failures({ waitMs: 1 })).toEqual(only(/^Signing secret: .*STRIPE_WEBHOOK_SECRET/));
});

test('it tells a checkout that nobody paid from a payment that was not delivered', async () => {
  // Delivered before Stripe answers, so that the steps before the payment need no wait.
  stripe.beforeAnswer = (call) => call.endsWith('/expire') && stripe.deliver(stripe.events.at(-1));
  expect(await failures({ waitMs: 1, onCheckout() {} })).toEqual(only(/^Delivery: Nobody paid/));

  const payUnheard = async (checkout) => {
    stripe.webhookUrl = undefined;
    await stripe.pay(checkout);
    stripe.beforeAnswer = () => {};
  };
  expect(await failures({ waitMs: 1, onCheckout: payUnheard })).toEqual(
    only(/^Delivery: .*checkout.session.completed/),
  );
});
