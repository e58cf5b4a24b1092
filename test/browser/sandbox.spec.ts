import { probeGame, RAW_BRIDGE, usePlayers } from '../support/browser.js';

const site = usePlayers();

describe("a Game in a signed-in player's browser", () => {
  let play, game, other;
  beforeEach(async () => {
    other ??= await site.publish(
      probeGame(
        `<script>show(localStorage.secret ?? 'empty'); localStorage.secret = 'kept'</script>`,
      ),
    );
    game ??= await site.publish(probeGame(`${RAW_BRIDGE}<a href="https://away.example/">Away</a>`));
    play = await site.open(game.playUrl);
    await play.signIn(game.playUrl);
  });

  /** Runs each function in the Game, and gives its result or the name of its error. */
  const attempt = (actions) =>
    Promise.all(
      actions.map((action) =>
        play.evaluate(`Promise.resolve().then(${action}).catch((error) => error.name)`),
      ),
    );

  it('cannot read cookies', async () => {
    expect(await play.page.context().cookies()).not.toEqual([]);
    expect(
      await attempt([
        () => document.cookie,
        () => Object.getOwnPropertyDescriptor(Document.prototype, 'cookie').get.call(document),
        () => window.origin,
        () => document.referrer,
      ]),
    ).toEqual(['', 'SecurityError', 'null', '']);
  });

  it('cannot reach, move or cover the host page', async () => {
    expect(
      await attempt([
        () => parent.document.title,
        () => parent.localStorage.length,
        () => parent.location.href,
        () => (top.location = '/app'),
        () => window.open('/app'),
      ]),
    ).toEqual([...Array(4).fill('SecurityError'), null]);
    expect(play.page.url()).toBe(game.playUrl);
  });

  it('cannot call the API', async () => {
    const answered = [];
    play.page.on('response', (response) => {
      // The play page makes calls of its own.
      if (response.frame() !== play.page.mainFrame()) answered.push(response.url());
    });
    const blockedBy = await play.evaluate(
      () =>
        new Promise((resolve) => {
          const directives = [];
          document.addEventListener('securitypolicyviolation', (event) => {
            if (directives.push(event.effectiveDirective) === 6) resolve(directives.sort());
          });
          fetch('/mcp', { method: 'POST', mode: 'no-cors', credentials: 'include' }).catch(
            () => {},
          );
          navigator.sendBeacon('/logout');
          new WebSocket(`ws://${location.host}/mcp`);
          document.body.innerHTML = `<img src="/app"><iframe src="/app"></iframe>`;
          document.body.append(Object.assign(document.createElement('script'), { src: '/app' }));
        }),
    );
    expect(blockedBy).toEqual([
      ...Array(3).fill('connect-src'),
      'frame-src',
      'img-src',
      'script-src-elem',
    ]);
    expect(answered).toEqual([]);
  });

  it('cannot send a form', async () => {
    const refusal = play.page.waitForEvent('console', (line) =>
      /form-action|frame-src/.test(line.text()),
    );
    await play.evaluate(() => {
      document.body.innerHTML = '<form method="post" action="/logout"></form>';
      setTimeout(() => document.forms[0].submit());
    });
    await refusal;
    await play.goto(game.playUrl);
    expect(await play.evaluate(() => MiraDock.getPlayer())).toMatchObject({ isGuest: false });
  });

  it("cannot read or write another Game's saves", async () => {
    await play.goto(other.playUrl);
    await play.shows('empty');
    await play.goto(game.playUrl);
    const seen = await play.evaluate(async (gameId) => {
      const seen = localStorage.length;
      window.bridge.postMessage({
        type: 'save',
        area: 'local',
        gameId,
        changes: [['secret', 'x']],
      });
      await MiraDock.ready();
      return seen;
    }, other.gameId);
    expect(seen).toBe(0);
    await play.goto(other.playUrl);
    await play.shows('kept');
  });

  it.each(['another site', 'a page of this site', "another Game's document"])(
    'cannot send its frame to %s',
    async (place) => {
      const url = {
        'another site': () => 'https://away.example/',
        'a page of this site': () => `${site.url}/app/mcp`,
        "another Game's document": async () => (await site.open(other.playUrl)).documentUrl(),
      }[place];
      const refusal = play.page.waitForEvent('console', (line) =>
        line.text().includes('frame-src'),
      );
      const answered = [];
      play.page.on('response', (response) => answered.push(response.url()));
      await play.evaluate((target) => void (location.href = target), await url());
      await refusal;
      await play.page.getByRole('link', { name: 'Start it again' }).waitFor();
      expect([...answered, ...play.outsideRequests]).toEqual([]);
    },
  );

  it('keeps running when the player clicks a link out of it', async () => {
    await play.evaluate(() => addEventListener('click', (event) => show(event.defaultPrevented)));
    await play.game.getByRole('link').click();
    await play.shows('true');
  });

  it('cannot upset the host with malformed messages', async () => {
    const answer = await play.evaluate(() => {
      const junk = [
        null,
        7,
        'call',
        [],
        { type: 'call' },
        { type: 'save', area: '__proto__', changes: [] },
      ];
      for (const message of [...junk, { type: 'restart', search: 1 }, { type: 'connect' }]) {
        window.bridge.postMessage(message);
        parent.postMessage(message, '*', [new MessageChannel().port1]);
      }
      window.bridge.postMessage({ type: 'call', id: -1, method: 'constructor', args: [] });
      return new Promise((resolve) =>
        window.bridge.addEventListener('message', ({ data }) => data.id === -1 && resolve(data)),
      );
    });
    expect(answer).toMatchObject({ type: 'failure', code: 'invalid_argument' });
    expect(await play.evaluate(() => MiraDock.getPlayer())).toMatchObject({ isGuest: false });
    expect(play.errors).toEqual([]);
  });

  it('is the only window that the host listens to', async () => {
    const url = await play.documentUrl();
    await play.page.evaluate(
      () =>
        new Promise((resolve) => {
          addEventListener('message', () => resolve(true));
          postMessage({ type: 'restart', search: '?forged', hash: '' }, '*');
        }),
    );
    expect(await play.documentUrl()).toBe(url);
  });
});

describe('the Game document', () => {
  let play, url;
  beforeEach(async () => {
    play = await site.play(probeGame(`<script>show('ran')</script>`));
    url = await play.documentUrl();
  });

  it('is refused as a page of its own', async () => {
    expect((await play.page.goto(url)).status()).toBe(403);
  });

  it('does not run as a page of its own in a browser that sends no Sec-Fetch-Dest', async () => {
    const response = await fetch(url);
    const served = { headers: Object.fromEntries(response.headers), body: await response.text() };
    expect(served.body).toContain("show('ran')");
    await play.page.route(url, (route) => route.fulfill(served));
    await play.page.goto(url, { waitUntil: 'commit' });
    await play.page.waitForFunction(() => document.readyState === 'complete');
    expect(await play.page.locator('output').count()).toBe(0);
  });
});
