import { violationsOn } from '../support/accessibility.js';
import { PHONE } from '../support/browser.js';
import { launchChromium } from '../support/chromium.js';
import { gameHtml } from '../support/games.js';
import { startMailbox } from '../support/mailbox.js';
import { registeredClient } from '../support/oauth.js';
import { board, openPlay } from '../support/players.js';
import { useProduct } from '../support/product.js';
import { registerSandbox } from '../support/sandboxes.js';
import { addEditor, createAdmin, createMaker } from '../support/site.js';
import { PASSWORD } from '../support/visitor.js';

/** Closes whatever it is put in. Short enough to be a display name. */
const MARKUP = `"'></textarea></title><x-y>&lt;`;
const LONG = `${MARKUP} ${'w'.repeat(120)}`;
const LOOKS = {
  phone: { ...PHONE, colorScheme: 'dark' },
  desktop: { viewport: { width: 1280, height: 800 } },
};

const mailbox = await startMailbox();
const product = useProduct({ SMTP_URL: mailbox.url });
const tabs = {};
let browser, fixture;

/** A site on which every text that a person or an agent can write is markup. */
async function fillSite() {
  const [admin, maker, banned] = [
    await createAdmin(product),
    await createMaker(product),
    await createMaker(product),
  ];
  for (const { web } of [admin, maker, banned])
    await web.post('/app/account/name', { displayName: MARKUP });
  const texts = { title: LONG, description: LONG, genreTags: [MARKUP] };
  const { gameId, playUrl } = await maker.publish({ ...texts, slug: 'shown' });
  await maker.call('update_game', {
    gameId,
    html: gameHtml('Second'),
    coverImageUrl: `https://covers.example/${MARKUP}`,
  });
  await maker.call('update_game', { gameId, title: MARKUP, stage: true });
  await maker.call('set_game_leaderboards', { gameId, boards: [board('best', { name: LONG })] });
  const achievements = [{ key: 'won', name: MARKUP, description: MARKUP + 'W'.repeat(100) }];
  await maker.call('set_game_achievements', { gameId, achievements });
  await maker.call('add_game_member', { gameId, username: admin.username });
  await maker.call('set_game_sharing', { gameId, remix: true });
  await maker.call('set_game_editor', { gameId, username: admin.username });
  const remixer = await createMaker(product);
  const remix = await remixer.call('remix_game', { gameId, title: 'Again', newSlug: 'remix' });
  await remixer.call('update_game', { gameId: remix.gameId, publish: true });
  await addEditor(remixer, remix.gameId, maker);
  await maker.call('report_issue', {
    category: 'bug',
    title: LONG,
    body: LONG,
    context: { MARKUP },
    game_id: gameId,
  });
  await maker.web.post('/app/mcp', { kind: 'read', name: MARKUP });
  await maker.web.post('/app/account/mail', { current: PASSWORD, address: 'ada@example.com' });
  await maker.web.post(mailbox.mails[0].link);
  await maker.web.post('/account/forgotten', { username: maker.username });

  const play = await openPlay(admin.web, playUrl);
  await play.call('start', { guestId: 'a-guest-of-sixteen', device: 'phone' });
  await play.call('time', {
    seconds: 1,
    observed: {
      sequence: 1,
      hadInput: true,
      errors: [{ kind: 'uncaught_error', message: LONG.toUpperCase(), file: LONG, line: 1 }],
      steps: [[MARKUP.toUpperCase(), null]],
    },
  });
  await play.call('like', { liked: true });
  await play.call('achievements/unlock', { key: 'won' });
  await play.call('boards/submit', { boardId: 'best', score: 7 });
  await play.call('reports/send', {
    category: 'bug',
    description: LONG,
    viewport: { width: 1, height: 1 },
    errors: [{ message: `${LONG}`.toUpperCase() }],
  });
  const [{ reportId }] = (await maker.call('get_game_reports', { gameId })).reports;
  await maker.call('update_game_report', { reportId, status: 'resolved', creatorNote: LONG });
  await admin.web.post(`${playUrl}/abuse`, { category: 'other', description: LONG });

  const suspended = await maker.publish(texts);
  await admin.web.post('/admin/games/suspend', { name: suspended.slug, reason: LONG });
  product.settings.PUBLISH_REVIEW = true;
  await banned.publish(texts);
  await admin.web.post('/admin/accounts/suspend', { name: banned.username, reason: LONG });
  await maker.call('update_game', { gameId, description: MARKUP });
  const [, rejected] = [await maker.publish(texts), await maker.publish(texts)];
  await admin.decide(rejected.gameId, 'reject', { reason: LONG });

  const app = await registeredClient(product.url, { client_name: MARKUP });
  await app.connect(maker.web);
  return {
    maker,
    admin,
    game: `/app/games/${gameId}`,
    suspended: `/app/games/${suspended.gameId}`,
    suspendedPlay: `/play/${suspended.slug}`,
    rejected: `/app/games/${rejected.gameId}`,
    edited: `/app/games/${remix.gameId}`,
    profile: `/u/${maker.username}`,
    showcase: `/u/${admin.username}/achievements`,
    ownProfile: `/u/${admin.username}`,
    consent: (await app.begin(maker.web)).location,
    reset: mailbox.mails[1].link.slice(product.url.length),
    claimCode: await (await registerSandbox(product.url)).code(),
  };
}

beforeAll(async () => {
  fixture = await fillSite();
  browser = await launchChromium();
  for (const who of ['guest', 'maker', 'admin']) {
    for (const [look, options] of Object.entries(LOOKS)) {
      const context = await browser.newContext(options);
      const pairs = fixture[who]?.web.cookie.split('; ').map((pair) => pair.split('=')) ?? [];
      await context.addCookies(pairs.map(([name, value]) => ({ name, value, url: product.url })));
      (tabs[who] ??= {})[look] = await context.newPage();
    }
  }
});
afterAll(() => Promise.all([browser?.close(), mailbox.close()]));

const submit = (field, value) => async (page) => {
  await page.locator(`main [name=${field}]`).first().fill(value());
  await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
};
const sendFile = (html) => async (page) => {
  await page
    .getByLabel('Zip or HTML file')
    .setInputFiles({ name: 'a.html', mimeType: 'text/html', buffer: Buffer.from(html) });
  await submit('title', () => MARKUP)(page);
};

/** What sticks out of a 320 px phone, at the usual size of text and at twice that. */
async function misfitsWithLargeText(page) {
  const cdp = await page.context().newCDPSession(page);
  await page.setViewportSize({ width: 320, height: 568 });
  const misfits = [];
  for (const size of [32, 16]) {
    await cdp.send('Page.setFontSizes', { fontSizes: { standard: size } });
    await page.waitForFunction(
      (px) => getComputedStyle(document.documentElement).fontSize === `${px}px`,
      size,
    );
    const found = await page.evaluate(() => {
      const isClipped = (inner) =>
        !inner.matches('body, body > *') &&
        ((getComputedStyle(inner.parentElement).overflowX !== 'visible' &&
          !inner.parentElement.matches('.play-about')) ||
          isClipped(inner.parentElement));
      const sticksOut = (element) =>
        element.getBoundingClientRect().right > 321 && !isClipped(element);
      const names = [...document.querySelectorAll('body *')]
        .filter(sticksOut)
        .map(({ outerHTML }) => outerHTML.slice(0, 70));
      return [
        ...names.slice(0, 3),
        ...(document.documentElement.scrollWidth > 320 ? ['the page'] : []),
      ];
    });
    misfits.push(...found.map((name) => `${size} px: ${name}`));
  }
  await page.setViewportSize(PHONE.viewport);
  await cdp.detach();
  return misfits;
}

// Who looks, the path, whether their markup is on the page, and what they then do.
const PAGES = [
  ['guest', '/', true],
  ['guest', '/games', true],
  ['guest', `/games?${new URLSearchParams({ q: `${MARKUP} none`, genre: MARKUP })}`, true],
  ['guest', '{profile}', true],
  ['guest', '{showcase}', true],
  ['admin', '{ownProfile}', true],
  ['guest', '/play/shown', true],
  ['guest', '/play/shown/abuse', true],
  ['guest', '/embed/shown', true],
  ['guest', '/embed/nothing', false],
  ['guest', '/login', false, submit('password', () => 'wrong')],
  ['guest', '/signup', false],
  ['guest', '/account/forgotten', false],
  ['guest', '{reset}', false],
  ['guest', '/nowhere', false],
  ['guest', '/docs', false],
  ['guest', '/docs/connect', false],
  ['maker', '/app', true],
  ['maker', '/app/games/new', true, sendFile(gameHtml('<img src="&lt;x-y>.png">'))],
  ['maker', '/app/games/new?refused', false, sendFile('<p><script src="<x-y>.js"></script>')],
  ...['', '/versions', '/leaderboards', '/reports', '/members', '/sharing'].map((end) => [
    'maker',
    `{game}${end}`,
    true,
  ]),
  [
    'maker',
    '{game}/settings',
    true,
    (page) => page.getByRole('button', { name: 'Delete' }).first().click(),
  ],
  ['maker', '{suspended}', true],
  ['maker', '{edited}/settings', true],
  ['guest', '/play/remix', true],
  ['admin', '/app', true],
  ['maker', '{rejected}/settings', true],
  ['maker', '/app/mcp', true],
  ['maker', '/app/earnings', false],
  ['maker', '/app/purchases', false],
  ['maker', '/app/account', false],
  ['maker', '/app/account/saves', false],
  ['maker', '/account/confirm', false],
  ['maker', '{consent}', true],
  ['maker', '/agent/auth/claim', false],
  ['maker', '/agent/auth/claim?review', false, submit('code', () => fixture.claimCode)],
  ['maker', '/logout', false],
  ['admin', '/admin/covers', false],
  ['admin', '{suspendedPlay}', true],
  ['admin', '/', true],
  ['admin', '/app/liked', true],
  ['admin', '/app/shared', true],
  ['admin', '/app/reports', true],
  ...['', '/abuse', '/issues', '/games', '/accounts', '/audit'].map((end) => [
    'admin',
    `/admin${end}`,
    true,
  ]),
].map(([who, path, showsMarkup, act]) => ({ who, path, showsMarkup, act }));

test.each(PAGES)(
  '$path, for $who, is accessible, fits the window and shows markup as text',
  async ({ who, path, showsMarkup, act }) => {
    for (const [look, page] of Object.entries(tabs[who])) {
      await page.goto(product.url + path.replace(/{(\w+)}/, (_all, name) => fixture[name]));
      if (path === '/login') await page.getByLabel('Username').fill(MARKUP);
      await act?.(page);
      if (process.env.SCREENSHOTS) {
        await page.screenshot({
          path: `${process.env.SCREENSHOTS}/${look}${path.replace(/\W+/g, '-').slice(0, 40)}.png`,
          fullPage: true,
        });
      }
      const found = await page.evaluate(() => ({
        injected: document.querySelectorAll('x-y').length,
        overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
        text: document.querySelector('main').textContent,
      }));
      expect({ look, ...found, violations: await violationsOn(page) }).toEqual({
        look,
        violations: [],
        injected: 0,
        overflow: 0,
        text: expect.stringContaining(showsMarkup ? MARKUP : ''),
      });
    }
    expect(await misfitsWithLargeText(tabs[who].phone)).toEqual([]);
  },
);

test('share tags carry markup as text, and the sitemap is XML that holds none', async () => {
  const page = tabs.guest.desktop;
  await page.goto(`${product.url}/play/shown`);
  const tags = ['title', 'description', 'image'].map((name) =>
    page.locator(`[property="og:${name}"]`).getAttribute('content'),
  );
  expect(await Promise.all(tags)).toEqual([LONG, LONG, `https://covers.example/${MARKUP}`]);

  const xml = await (await fetch(`${product.url}/sitemap.xml`)).text();
  const names = await page.evaluate(
    (text) =>
      [...new DOMParser().parseFromString(text, 'text/xml').querySelectorAll('*')].map(
        ({ localName }) => localName,
      ),
    xml,
  );
  expect([...new Set(names)]).toEqual(['urlset', 'url', 'loc', 'lastmod']);
});
