import { violationsOn } from '../support/accessibility.js';
import { ORIGIN_MODES, PHONE, probeGame, usePlayers } from '../support/browser.js';
import { countingRules, gameWithRules } from '../support/matches.js';
import { registeredClient } from '../support/oauth.js';
import { useOtherSite } from '../support/other-site.js';
import { signedInVisitor } from '../support/visitor.js';

const blog = useOtherSite();

const post = (embed) => `<!doctype html><meta name="viewport" content="width=device-width">
<input autofocus aria-label="Comment"><div style="height:900px"></div>${embed}<div style="height:2000px"></div>`;

/** Counts key presses in its save. It also grabs the focus and scrolls, as many Games do. */
const FILES = {
  'index.html': probeGame('<script type="module" src="main.js"></script>'),
  'main.js': `const { displayName } = await MiraDock.getPlayer();
    const tell = () => show(displayName + ' ' + (localStorage.keys ?? 0));
    onkeydown = () => { localStorage.keys = Number(localStorage.keys ?? 0) + 1; tell() };
    window.focus();
    document.body.scrollIntoView();
    tell();`,
};

const codeFor = async (site, playUrl) =>
  (await (await fetch(`${site.url}/oembed?url=${playUrl}`)).json()).html;

async function visit(tab, html, hostname?) {
  const { page } = tab;
  const url = blog.urlOf(post(html), hostname);
  await page.route(url, (route) => route.continue());
  await page.goto(url);
  const embed = page.frameLocator('iframe');
  const game = embed.frameLocator('iframe');
  return {
    embed,
    start: () => embed.getByRole('button', { name: 'Play', exact: true }).click(),
    shows: (text) => game.getByText(text, { exact: true }).waitFor(),
    run: (code) => game.locator('body').evaluate(code),
  };
}

describe.each(ORIGIN_MODES)('a Game %s, on another site', (_mode, env, hasOwnOrigin) => {
  const site = usePlayers(env);

  it('waits for a click, then has the keyboard, saves, and is counted', async () => {
    const { gameId, playUrl } = await site.publishFiles(FILES);
    const tab = await site.newPlayer();
    const { page } = tab;
    const { embed, start, shows, run } = await visit(tab, await codeFor(site, playUrl));
    const reader = () => page.evaluate(() => [scrollY, document.activeElement.localName]);
    await embed.locator('#play-start:enabled').waitFor();
    expect(await reader()).toEqual([0, 'input']);

    await start();
    await shows('Guest 0');
    const playing = await reader();
    for (const key of ['ArrowDown', 'Space', 'PageDown']) await page.keyboard.press(key);
    await shows('Guest 3');
    await run(() => {
      show('Reloading');
      location.reload();
    });
    await shows('Guest 3');
    await page.keyboard.press('ArrowDown');
    await shows('Guest 4');
    expect(await reader()).toEqual(playing);
    expect(await run(() => window.origin)).toEqual(
      hasOwnOrigin ? expect.stringContaining(`${gameId}-embed.`) : 'null',
    );

    await embed.getByRole('button', { name: 'Fullscreen', exact: true }).click();
    await page.waitForFunction(() => document.fullscreenElement);
    await page.reload();
    await start();
    await shows('Guest 4');
    expect(await site.product.sql('SELECT FROM plays WHERE game_id = $1', [gameId])).toHaveLength(
      2,
    );
    expect(tab.errors).toEqual([]);
  });

  it("cannot frame /play, /app, the consent page or the play page's Game", async () => {
    const { playUrl } = await site.publish(probeGame(''));
    const person = await signedInVisitor(site.url, site.owner);
    const consent = new URL(
      (await (await registeredClient(site.url)).begin(person)).location,
      site.url,
    ).href;
    const tab = await site.open(playUrl);
    const { page } = tab;
    const gameDocument = await tab.documentUrl();
    const pairs = person.cookie.split('; ').map((pair) => pair.split('='));
    await page.context().addCookies(pairs.map(([name, value]) => ({ name, value, url: site.url })));
    for (const url of [consent, `${site.url}/app`])
      expect((await page.goto(url)).status()).toBe(200);

    const whichLoad = async (urls, hostname) => {
      await visit(tab, urls.map((url) => `<iframe src="${url}"></iframe>`).join(''), hostname);
      const frames = page.mainFrame().childFrames();
      expect(frames).toHaveLength(urls.length);
      const shown = await Promise.all(frames.map((frame) => frame.evaluate(() => document.URL)));
      return shown.filter((url) => !url.startsWith('chrome-error:'));
    };
    const embedUrl = playUrl.replace('/play/', '/embed/');
    const pages = [embedUrl, playUrl, `${site.url}/app`, `${site.url}/login`, consent];
    expect(await whichLoad(pages, '127.0.0.1')).toEqual([embedUrl]);
    expect(await whichLoad([...pages, gameDocument], 'blog.localhost')).toEqual([embedUrl]);
  });

  it("runs in a blog's sandbox, which allows no storage", async () => {
    const { gameId, playUrl } = await site.publishFiles(FILES);
    const tab = await site.newPlayer();
    const code = (await codeFor(site, playUrl)).replace(' ', ' sandbox="allow-scripts" ');
    const { embed, start, shows } = await visit(tab, code);
    const started = tab.page.waitForResponse(
      (response) => response.url().endsWith('/start') && response.ok(),
    );
    await start();
    await shows('Guest 0');
    await tab.page.keyboard.press('x');
    await shows('Guest 1');
    await embed.getByText('Your progress cannot be saved').waitFor();
    await started;
    expect(await site.product.sql('SELECT FROM plays WHERE game_id = $1', [gameId])).toHaveLength(
      1,
    );
    expect(tab.errors).toEqual([]);
  });
});

describe('with one kind of origin', () => {
  const site = usePlayers();
  const outcomeOf = (call) => `${call}.then(() => 'done', (error) => error.code)`;

  it('a signed-in person is a guest on a page of the same site, and gets a link to the play page', async () => {
    const { playUrl } = await site.publishFiles(FILES);
    const tab = await site.openAs(site.owner, playUrl, { device: PHONE });
    const cookies = [];
    tab.page.on(
      'request',
      (request) =>
        request.url().includes('/api/') &&
        request.frame() !== tab.page.mainFrame() &&
        cookies.push(request.headerValue('cookie')),
    );
    const { embed, start, shows, run } = await visit(
      tab,
      await codeFor(site, playUrl),
      '127.0.0.1',
    );
    await start();
    await shows('Guest 0');
    expect(await run(outcomeOf('MiraDock.requestSignIn()'))).toBe('unavailable');
    await embed.getByRole('button', { name: 'Stay a guest' }).click();
    await embed.getByRole('button', { name: 'About' }).click();
    await embed.getByRole('button', { name: 'Like' }).click();
    expect(await violationsOn(tab.page.frames()[1])).toEqual([]);

    const opened = tab.page.context().waitForEvent('page');
    await embed.getByRole('dialog').getByRole('link', { name: 'Play on MiraDock' }).click();
    await (await opened).waitForURL(playUrl);
    expect([...new Set(await Promise.all(cookies))]).toEqual([null]);
  });

  it('keys that would scroll the page around it are cancelled last, and not where the Game needs them', async () => {
    const { playUrl } = await site.publish(
      probeGame(`<input><div style="height:50px;overflow:auto"><p style="height:500px">List</div>
<script>const keys = []; onkeydown = (event) => event.defaultPrevented || keys.push(event); show('Ready')</script>`),
    );
    const tab = await site.newPlayer();
    const { embed, start, shows, run } = await visit(tab, await codeFor(site, playUrl));
    await start();
    await shows('Ready');
    await tab.page.keyboard.press('ArrowDown');
    for (const part of ['input', 'div']) {
      await embed.frameLocator('iframe').locator(part).click();
      await tab.page.keyboard.press('ArrowDown');
    }
    expect(await run('keys.map((key) => key.defaultPrevented)')).toEqual([true, false, false]);
  });

  it('a match that began in an embed is joined from the play page, and found again', async () => {
    const { playUrl } = await site.publish(gameWithRules(countingRules(), 'Ready'), {
      minPlayers: 2,
      maxPlayers: 2,
    });
    const tab = await site.newPlayer({
      device: { permissions: ['clipboard-read', 'clipboard-write'] },
    });
    const { embed, start, shows, run } = await visit(tab, await codeFor(site, playUrl));
    await start();
    await shows('Ready');
    const id = await run(async () => (await MiraDock.matches.create()).id);
    await embed.getByRole('button', { name: 'Invite friends' }).click();
    await embed.getByText('The invite link is copied').waitFor();
    const link = await tab.page.evaluate(() => navigator.clipboard.readText());
    expect(link).toContain(`${playUrl}?match=`);
    const friend = await site.open(link);
    expect(await friend.evaluate(async () => (await MiraDock.matches.join()).id)).toBe(id);

    await tab.page.reload();
    await start();
    await shows('Ready');
    expect(await run(() => MiraDock.matches.mine())).toMatchObject([{ id, isMyTurn: true }]);
  });

  describe('MiraDock.share', () => {
    const SHARE = outcomeOf(
      `MiraDock.share({ text: 'Beat <b>me', params: { test: 'a&b é', level: 3 } })`,
    );
    const QUERY = '?p.test=a%26b+%C3%A9&p.level=3';
    const sharing = (more = '') =>
      probeGame(`<button>Share</button><script>
        const share = () => ${SHARE}.then(show);
        document.querySelector('button').onclick = share;
        MiraDock.getParams().then((params) => show(JSON.stringify(params)));${more}</script>`);
    const device = { permissions: ['clipboard-read', 'clipboard-write'] };

    it("copies a preview's public link, whose params the Game reads after a sign-in", async () => {
      const { playUrl, testUrl } = await site.publish(sharing());
      const tab = await site.open(testUrl, { device });
      await tab.shows('{}');
      await tab.game.getByRole('button').click();
      await tab.shows('done');
      expect(await tab.page.evaluate(() => navigator.clipboard.readText())).toBe(
        `Beat <b>me ${playUrl}${QUERY}`,
      );

      await tab.goto(playUrl + QUERY);
      await tab.page.getByRole('banner').getByRole('link', { name: 'Sign in' }).click();
      await tab.submitSignIn(playUrl + QUERY);
      await tab.shows('{"test":"a&b é","level":"3"}');
    });

    it("asks first if there was no click, and opens a phone's share sheet", async () => {
      const { playUrl } = await site.publish(sharing('share();'), { title: 'Maze' });
      const beforeLoad = () => {
        // Playwright's own scripts count as gestures.
        Object.defineProperty(navigator.userActivation, 'isActive', { value: false });
        navigator.share = async (link) => void (window.shared = link);
      };
      const tab = await site.open(playUrl, { device: PHONE, beforeLoad });
      const dialog = tab.page.getByRole('dialog', { name: 'Share this Game' });
      await dialog.waitFor();
      expect(await violationsOn(tab.page)).toEqual([]);
      await dialog.getByRole('button', { name: 'Close' }).tap();
      await tab.shows('cancelled');
      expect(await tab.page.evaluate(() => window.shared)).toBeUndefined();

      await tab.game.getByRole('button').tap();
      await dialog.getByRole('button', { name: 'Share' }).tap();
      await tab.shows('done');
      expect(await tab.page.evaluate(() => window.shared)).toEqual({
        title: 'Maze',
        text: 'Beat <b>me',
        url: playUrl + QUERY,
      });
    });

    it('shows the link to copy in an embed that may not use the clipboard', async () => {
      const { playUrl } = await site.publish(sharing());
      const tab = await site.newPlayer();
      const code = `<iframe width="400" height="400" src="${playUrl.replace('/play/', '/embed/')}?p.a=1"></iframe>`;
      const { embed, start, shows } = await visit(tab, code);
      await start();
      await shows('{"a":"1"}');
      await embed.frameLocator('iframe').getByRole('button').click();
      await embed.getByRole('button', { name: 'Copy' }).click();
      await embed.getByText('Copy the selected text yourself').waitFor();
      expect(await embed.getByLabel('What you will share').inputValue()).toBe(
        `Beat <b>me ${playUrl}${QUERY}`,
      );
    });
  });
});
