import { atOnce, tally } from '../support/counting.js';
import { Refusal } from '../support/fake-stripe-api.js';
import { FakeStripe } from '../support/fake-stripe.js';
import { countingRules, gameWithRules, seatIn } from '../support/matches.js';
import { openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { GEM, HAT, openShop, PASS } from '../support/shops.js';
import { useStore } from '../support/store.js';
import { createVisitor, signedInVisitor } from '../support/visitor.js';

const stripe = await FakeStripe.start();

describe('with payments on', () => {
  const store = useStore(stripe, { LIMIT_CHECKOUTS_PER_HOUR: '6', LOG_LEVEL: 'silent' });
  const { product } = store;
  const getGame = () => store.creator.call('get_game', { gameId: store.gameId });
  const guest = () => createVisitor(product.url);
  const onSale = async (play = store.buyer) => {
    const { skus, tips } = await play.call('store/offers');
    return [...skus, ...tips].map(({ sku, price }) => `${sku} ${price}`);
  };
  const TIPS = ['tip:200 $2.00', 'tip:500 $5.00', 'tip:1000 $10.00'];

  describe('set_game_skus', () => {
    test('get_game gives the SKUs in order, without tips, in a shape that can be sent again', async () => {
      await onSale();
      const { skus } = await store.setSkus({ ...HAT, description: '', sortOrder: 1 }, GEM, PASS);
      const stored = await getGame();
      expect(stored.skus).toEqual([
        { ...GEM, sortOrder: 0 },
        { ...PASS, sortOrder: 0 },
        { ...HAT, description: '', sortOrder: 1 },
      ]);
      expect(skus).toEqual(stored.skus.map((sku) => ({ id: expect.any(String), ...sku })));
      expect((await store.setSkus(...stored.skus)).skus).toEqual(skus);
      expect(stored.monetization).toEqual({ donations: true, shop: true, economyEnabled: true });
    });

    test('a removed SKU is off sale, stays with its buyers, and comes back under its id', async () => {
      const { skus } = await store.setSkus(HAT, GEM);
      for (const sku of [HAT, GEM, GEM]) await store.buyer.buy(sku);
      expect((await store.setSkus()).skus).toEqual([]);
      expect([await onSale(), (await store.buyer.attempt('store/buy', GEM)).status]).toEqual([
        TIPS,
        404,
      ]);
      await store.buyer.spend('a');
      expect(await store.buyer.holds()).toEqual({ gem: 1, hat: 1 });
      expect((await store.setSkus(HAT, GEM)).skus).toEqual(skus);
    });

    test('only a SKU that was never sold can change its kind', async () => {
      await store.buyer.buy(HAT);
      await stripe.expire(await store.buyer.order(GEM));
      const { skus } = await store.setSkus(HAT, { ...GEM, kind: 'item' });
      const change = { gameId: store.gameId, skus: [{ ...HAT, kind: 'consumable' }] };
      expect((await store.creator.refused('set_game_skus', change)).message).toMatch(
        /"hat" has been sold/,
      );
      expect(skus).toMatchObject((await getGame()).skus);
    });

    test.each([
      ['a sku twice', [HAT, HAT]],
      ['an unknown field', [{ ...HAT, price: 3 }]],
      ['49 cents', [{ ...HAT, priceCents: 49 }]],
      ['dollars', [{ ...HAT, priceCents: 99.99 }]],
      ['a NUL', [{ ...HAT, description: '\0' }]],
    ])('refuses %s', async (_what, skus) => {
      const { code } = await store.creator.refused('set_game_skus', { gameId: store.gameId, skus });
      expect([code, (await getGame()).skus.length]).toEqual(['validation_error', 2]);
    });

    test('a price that Stripe would not charge is kept, with a warning', async () => {
      const dear = { ...HAT, priceCents: 2 ** 31 - 1 };
      expect((await store.setSkus(dear)).warnings).toEqual([
        expect.stringContaining('$999,999.99'),
      ]);
      expect((await store.buyer.attempt('store/buy', dear)).status).toBe(403);
    });
  });

  describe('selling', () => {
    test('tips and the shop are switched apart, and an omitted shop keeps its value', async () => {
      await store.setSkus(HAT, {
        sku: 'coffee',
        name: 'Coffee',
        kind: 'donation',
        priceCents: 300,
      });
      expect(await store.monetize({ donations: false })).toMatchObject({
        donations: false,
        shop: true,
      });
      expect(await onSale()).toEqual(['hat $2.99']);
      expect(
        (await store.buyer.attempt('store/buy', { sku: 'coffee', priceCents: 300 })).status,
      ).toBe(403);
      await store.monetize({ donations: true, shop: false });
      expect(await onSale()).toEqual(['coffee $3.00', ...TIPS]);
      expect((await store.buyer.attempt('store/buy', HAT)).status).toBe(403);
    });

    test('the price is the database’s, and a buyer is never charged one that they did not see', async () => {
      await store.setSkus({ ...HAT, priceCents: 5000 });
      expect((await store.buyer.attempt('store/buy', HAT)).body.message).toMatch(
        /changed to \$50\.00/,
      );
      expect(await store.buyer.order({ ...HAT, priceCents: 5000 })).toMatchObject({
        amount_total: 5000,
        fee: 375,
        account: store.seller.id,
      });
    });

    test('an account with Managed Payments on by default can sell', async () => {
      store.seller.managedPaymentsByDefault = true;
      await store.buyer.buy(HAT);
      expect(await store.buyer.holds()).toEqual({ hat: 1 });
    });

    test('where Stripe allows no fee, the sale is made and recorded without one', async () => {
      store.seller.identity.country = 'br';
      const [first, second] = [await store.buyer.order(HAT), await store.buyer.order(HAT)];
      for (const checkout of [first, second]) await stripe.pay(checkout);
      expect(await store.earnings()).toMatchObject({ sales: 598, refunds: 299, fees: 0, net: 299 });
      expect(stripe.balanceOf(store.seller)).toBe(299);
    });

    test('a price under the converted minimum is explained to the buyer and the Creator', async () => {
      const cheap = { ...GEM, priceCents: 50 };
      const warned = async (sku) => [
        (await store.setSkus(sku)).warnings.length,
        (await store.owner.get('/app/earnings')).text.includes('Raise its price'),
      ];
      store.seller.identity.country = 'de';
      expect(await warned(cheap)).toEqual([0, false]);
      const { status, body } = await store.buyer.attempt('store/buy', cheap);
      expect([status, body.messageForPeople]).toEqual([422, expect.stringMatching(/too low/)]);
      expect(await warned(cheap)).toEqual([1, true]);
      expect(await warned(GEM)).toEqual([0, false]);

      // The exchange rate can move, so the price stays on sale.
      await store.setSkus(cheap);
      store.seller.identity.country = 'us';
      await store.buyer.order(cheap);
      expect(await warned(cheap)).toEqual([0, false]);
    });

    test('a guest can look, and cannot buy', async () => {
      const play = await store.enter(guest());
      expect([
        await onSale(play),
        await play.holds(),
        (await play.attempt('store/buy', HAT)).status,
      ]).toEqual([['hat $2.99', 'gem $0.99', ...TIPS], {}, 403]);
    });

    test('checkouts are throttled', async () => {
      const answers = await atOnce(8, () => store.buyer.attempt('store/buy', GEM));
      expect(tally(answers.map(({ status }) => status))).toEqual({ 200: 6, 429: 2 });
    });

    test('test purchases and real ones never meet', async () => {
      await store.monetize({ donations: false, shop: true });
      const real = await store.enter(store.owner);
      await real.buy(HAT);
      const { staged } = await store.creator.call('update_game', {
        gameId: store.gameId,
        title: 'Next',
        stage: true,
      });
      const preview = await store.enter(store.owner, staged.previewUrl);
      await preview.order(GEM);
      expect([await preview.holds(), await real.holds()]).toEqual([{ gem: 1 }, { hat: 1 }]);
      expect((await real.spend('a')).outcome).toBe('none-left');
      expect((await store.earnings()).sales).toBe(299);
    });
  });

  describe('payout accounts', () => {
    const heading = async (visitor) =>
      /<h2>(.*?)<\/h2>/.exec((await visitor.get('/app/earnings')).text)[1];
    const applicant = { country: 'DE', email: ' me@example.com ' };

    test('selling needs finished onboarding, and stopping does not', async () => {
      const creator = await product.createCreator();
      const visitor = await signedInVisitor(product.url, creator);
      const { gameId } = await creator.publish();
      const refusal = async (switches) => {
        const { code, message } = await creator.refused('set_game_monetization', {
          gameId,
          ...switches,
        });
        expect([code, message]).toEqual([
          'validation_error',
          expect.stringContaining(`${product.url}/app/earnings`),
        ]);
      };
      await refusal({ donations: true });
      const before = stripe.accounts.size;
      await atOnce(3, () => visitor.post('/app/earnings', applicant));
      expect([stripe.accounts.size, await heading(visitor)]).toEqual([
        before + 1,
        'Payouts are not set up yet',
      ]);
      await refusal({ donations: false, shop: true });
      await creator.call('set_game_monetization', { gameId, donations: false, shop: false });

      stripe.webhookUrl = undefined;
      await stripe.finishOnboarding(stripe.accountOf(creator));
      expect(
        await creator.call('set_game_monetization', { gameId, donations: true, shop: true }),
      ).toEqual({
        gameId,
        donations: true,
        shop: true,
        warnings: [expect.stringContaining('nothing to sell')],
      });
    });

    test.each([
      [{ country: 'AQ' }, /not supported/],
      [{ country: 'Germany' }, /Choose your country/],
      [{ email: 'me' }, /mail address/],
    ])('an application with %j says what is wrong', async (change, message) => {
      const { status, text } = await (
        await store.newVisitor()
      ).post('/app/earnings', { ...applicant, ...change });
      expect([status, text]).toEqual([422, expect.stringMatching(message)]);
    });

    const FAULTS = [
      ['a key without permission', { missingPermissions: ['connected_account_read'] }],
      ['a 400', { refusal: new Refusal('Invalid Stripe API version.') }],
      ['a 404', { refusal: new Refusal('Unrecognized request URL.', 404) }],
    ];

    test.each(FAULTS)('%s disconnects nobody', async (_what, fault) => {
      Object.assign(stripe, fault);
      await stripe.updateAccount(store.seller, {});
      const { text } = await store.owner.get('/app/earnings');
      expect(text).toMatch(/Payouts are on.*could not be checked/s);
      expect(await onSale()).toHaveLength(5);
    });

    test('an account that was wrongly marked as disconnected is never replaced', async () => {
      await product.sql(`UPDATE payout_accounts SET state = 'disconnected' WHERE account_id = $1`, [
        store.creator.id,
      ]);
      stripe.missingPermissions = ['connected_account_read'];
      expect((await store.owner.post('/app/earnings', applicant)).status).toBe(500);
      stripe.reset();
      await store.owner.post('/app/earnings', applicant);
      expect([stripe.accountOf(store.creator).id, await heading(store.owner)]).toEqual([
        store.seller.id,
        'Payouts are on',
      ]);
    });

    test.each([
      [{ missingPermissions: ['v2_account_storer_write'] }, /tell its operator/],
      [{ hasConnect: false }, /tell its operator/],
      [{ key: 'rk_test_rolled' }, /tell its operator/],
      [{ refusal: new Refusal('Too many requests.', 429) }, /could not be asked/],
    ])('with %j, onboarding says who can fix it, and shows no key', async (fault, message) => {
      const visitor = await store.newVisitor();
      Object.assign(stripe, fault);
      for (const { status, text } of [
        await visitor.post('/app/earnings', applicant),
        ...(fault.hasConnect === false ? [] : [await store.owner.get('/app/earnings/onboarding')]),
      ]) {
        expect([status, text]).toEqual([500, expect.stringMatching(message)]);
        expect(text).not.toContain('rk_test');
      }
    });

    test('sales follow the account’s state at Stripe', async () => {
      const paused = await stripe.updateAccount(store.seller, { charges_enabled: false });
      expect([await onSale(), await heading(store.owner)]).toEqual([[], 'Sales are on hold']);
      await stripe.finishOnboarding(store.seller);
      await stripe.deliver(paused);
      expect(await onSale()).toHaveLength(5);

      await stripe.disconnect(store.seller);
      expect([await onSale(), await heading(store.owner)]).toEqual([
        [],
        'Your Stripe account is disconnected',
      ]);
      await store.owner.post('/app/earnings', applicant);
      await stripe.finishOnboarding(stripe.accountOf(store.creator));
      expect((await store.buyer.order(HAT)).account).toBe(stripe.accountOf(store.creator).id);
    });
  });

  describe('an access SKU', () => {
    beforeEach(() => store.setSkus(PASS, HAT));

    const DELUXE = { ...PASS, sku: 'deluxe' };

    async function orderAccess(visitor, sku) {
      const { headers } = await visitor.post(`${store.playUrl}/checkout`, sku);
      return stripe.checkoutAt(headers.get('refresh'));
    }

    async function buyAccess(visitor, payment = {}) {
      const checkout = await orderAccess(visitor, PASS);
      await stripe.pay(checkout, payment);
      return checkout;
    }

    const isWalled = async (visitor) =>
      !(await visitor.get(store.playUrl)).text.includes('data-config');

    test('closes the page, the document and the API to all but buyers, the owner and admins', async () => {
      const { visitor } = store.buyer;
      const page = await guest().get(store.playUrl);
      expect([page.text.includes('Buy for $10.01'), page.text.includes('Hat')]).toEqual([
        true,
        false,
      ]);
      expect((await guest().get(`/frame/${store.gameId}`)).status).toBe(403);
      expect((await store.buyer.attempt('boards/list')).status).toBe(403);
      const admin = await signedInVisitor(
        product.url,
        await product.createAccount('chief', { admin: true }),
      );
      expect(await Promise.all([visitor, store.owner, admin].map(isWalled))).toEqual([
        true,
        false,
        false,
      ]);
      await openPlay(guest(), store.testUrl);

      const checkout = await buyAccess(visitor);
      expect((await visitor.get(checkout.success_url)).location).toBe(
        new URL(store.playUrl).pathname,
      );
      const play = await store.enter(visitor);
      const doors = async () => [
        await isWalled(visitor),
        (await guest().get(play.config.documentPath)).status,
        (await play.attempt('boards/list')).status,
      ];
      expect(await doors()).toEqual([false, 200, 200]);
      await stripe.refund(checkout);
      expect(await doors()).toEqual([true, 403, 403]);
    });

    test("keeps a match's code from those who have not paid, and keeps a refunded player's seat", async () => {
      const { gameId, playUrl } = store;
      const html = gameWithRules(countingRules());
      await store.creator.call('update_game', { gameId, html, maxPlayers: 2 });
      const [host, friend] = [await store.newVisitor(), await store.newVisitor()];
      const [checkout] = [await buyAccess(host), await buyAccess(friend)];
      const one = await seatIn(await openPlay(host, playUrl));
      const invitation = `${playUrl}?match=${one.code}`;
      expect((await guest().get(invitation)).text).not.toContain('data-config');
      const wish = { how: 'join', code: one.code };
      expect((await store.buyer.attempt('matches/enter', wish)).status).toBe(403);
      await seatIn(await openPlay(friend, invitation), wish);

      await stripe.refund(checkout);
      expect((await one.play.attempt('matches/move', one.request('add', 10))).status).toBe(403);
      await buyAccess(host);
      expect((await one.move('add', 10)).result.winners).toEqual([1]);
    });

    test('keeps its buyers when it is replaced, and opens the Game when the shop closes', async () => {
      await buyAccess(store.buyer.visitor);
      await store.setSkus(DELUXE);
      expect([await isWalled(store.buyer.visitor), await isWalled(guest())]).toEqual([false, true]);
      await stripe.updateAccount(store.seller, { charges_enabled: false });
      expect((await guest().get(store.playUrl)).text).toContain('not on sale');
      await store.monetize({ donations: false, shop: false });
      expect(await isWalled(guest())).toBe(false);
    });

    test('keeps an invitation through the sign-in that a buyer needs', async () => {
      await store.setSkus(PASS);
      const { text } = await guest().get(`${store.playUrl}?match=ABC`);
      const links = text.match(/href="\/login[^"]*/g);
      expect(links.map((link) => link.endsWith('%3Fmatch%3DABC'))).toEqual([true, true, true]);
    });

    test('is paid for once, however many the Game has', async () => {
      const { visitor } = store.buyer;
      await store.setSkus(PASS, DELUXE, HAT);
      const checkouts = [await orderAccess(visitor, PASS), await orderAccess(visitor, DELUXE)];
      await Promise.all(checkouts.map((checkout) => stripe.pay(checkout)));
      expect(await store.earnings()).toMatchObject({ sales: 2002, refunds: 1001 });
      expect(await onSale()).toEqual(['hat $2.99', ...TIPS]);
      for (const sku of [PASS, DELUXE]) {
        expect((await store.buyer.attempt('store/buy', sku)).body.message).toMatch(/already own/);
      }
    });

    test('is not sold to somebody whose payment has yet to clear', async () => {
      const { visitor } = store.buyer;
      await store.setSkus(PASS, DELUXE);
      const checkout = await buyAccess(visitor, { delayed: true });
      const wall = async () => (await visitor.get(store.playUrl)).text.match(/on its way|Buy for/g);
      expect(await wall()).toEqual(['on its way']);
      expect((await visitor.post(`${store.playUrl}/checkout`, DELUXE)).status).toBe(422);
      await stripe.clear(checkout, false);
      expect(await wall()).toEqual(['Buy for', 'Buy for']);
    });

    test("keeps a friend's invitation and params until the Game opens", async () => {
      const { visitor } = store.buyer;
      const query = '?room=ABC123&p.seed=7+%26+8';
      const actionIn = ({ text }) =>
        /action="([^"]*checkout[^"]*)"/.exec(text)[1].replaceAll('&amp;', '&');
      const wall = await visitor.get(`${store.playUrl}${query}&other=1`);
      const newPrice = await visitor.post(actionIn(wall), { ...PASS, priceCents: 999 });
      const { text } = await visitor.post(actionIn(newPrice), PASS);
      const checkout = stripe.checkoutAt(/href="(http[^"]*\/pay\/\w+)"/.exec(text)[1]);
      expect(checkout.cancel_url).toBe(store.playUrl + query);
      await stripe.pay(checkout);
      const opened = new URL(store.playUrl).pathname + query;
      expect((await visitor.get(checkout.success_url)).location).toBe(opened);
      expect((await visitor.post(actionIn(wall), PASS)).location).toBe(opened);
    });

    test('is not offered to somebody who may not see the Game', async () => {
      await store.creator.call('set_game_access', { gameId: store.gameId, mode: 'members' });
      expect((await store.buyer.visitor.post(`${store.playUrl}/checkout`, PASS)).status).toBe(403);
    });
  });
});

describe('with payments off', () => {
  const product = useProduct();

  test('SKUs are kept, nothing is on sale, and a test link buys and spends for nothing', async () => {
    const creator = await product.createCreator();
    const { gameId, playUrl, testUrl } = await creator.publish();
    await creator.call('set_game_skus', { gameId, skus: [HAT, GEM] });
    expect(
      await creator.refused('set_game_monetization', { gameId, donations: true }),
    ).toMatchObject({
      code: 'validation_error',
      message: expect.stringContaining('SKUs and settings are kept for launch'),
    });
    await creator.call('set_game_monetization', { gameId, donations: false, shop: false });

    const owner = await signedInVisitor(product.url, creator);
    const live = await openShop(null, owner, playUrl);
    expect(await live.call('store/offers')).toEqual({ skus: [], tips: [] });
    expect((await live.attempt('store/buy', HAT)).status).toBe(403);
    expect((await owner.get('/app/earnings')).text).toContain('takes no payments');
    expect((await fetch(`${product.url}/webhooks/stripe`, { method: 'POST' })).status).toBe(404);

    const tester = await openShop(null, createVisitor(product.url), testUrl);
    const { tips } = await tester.call('store/offers');
    expect((await tester.attempt('store/buy', { ...HAT, priceCents: 100 })).status).toBe(422);
    for (const sku of [HAT, HAT, GEM, GEM, tips[0]]) await tester.order(sku);
    expect([await tester.spend('a'), await tester.spend('a')]).toEqual([
      { outcome: 'spent', quantity: 1 },
      { outcome: 'repeated', quantity: 1 },
    ]);
    expect(await tester.holds()).toEqual({ gem: 1, hat: 1, 'tip:200': 1 });
    const { metrics } = await creator.call('get_game_stats', { gameId });
    expect([metrics.purchases7d, metrics.donations7d]).toEqual([0, 0]);
  });
});
