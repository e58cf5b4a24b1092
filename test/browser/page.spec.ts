import { PHONE, probeGame, usePlayers } from '../support/browser.js';

const site = usePlayers();

const saying = (text) => probeGame(`<script>show('${text}')</script>`);
const banner = (play) => play.page.getByRole('note').allTextContents();
const frameBox = (play) => play.page.locator('iframe').boundingBox();
const LONG_TEXT = 'A line of the description.\n'.repeat(18);

describe('previews', () => {
  it('show a draft to its owner, and to the holder of its test link', async () => {
    const draft = await site.publish(saying('draft'), { publish: false });
    const play = await site.newPlayer();
    expect((await play.page.goto(draft.playUrl)).status()).toBe(404);

    await play.goto(draft.testUrl);
    await play.shows('draft');
    expect(await banner(play)).toEqual([expect.stringContaining('Test link')]);

    await play.signIn(draft.playUrl);
    await play.shows('draft');
    expect(await banner(play)).toEqual([expect.stringContaining('Draft')]);
  });

  it('show a staged change to the owner alone, until it is published', async () => {
    const { gameId, playUrl } = await site.publish(saying('live'));
    await site.call('update_game', { gameId, html: saying('next'), title: 'Next', stage: true });
    const stagedUrl = `${playUrl}?version=staged`;

    const owner = await site.newPlayer();
    await owner.signIn(stagedUrl);
    await owner.shows('next');
    expect(await owner.page.locator('h1').textContent()).toBe('Next');
    expect(await banner(owner)).toEqual([expect.stringContaining('Staged version')]);

    const guest = await site.open(playUrl);
    await guest.shows('live');
    expect(await banner(guest)).toEqual([]);
    expect((await guest.page.goto(stagedUrl)).status()).toBe(404);

    await site.call('publish_staged', { gameId });
    await guest.goto(playUrl);
    await guest.shows('next');
  });

  it('stay on their version when the Game changes its own URL', async () => {
    const { gameId } = await site.publish(saying('live'));
    const html = probeGame(
      `<script>location.search ? show('next' + location.search) : (location.search = 'a')</script>`,
    );
    await site.call('update_game', { gameId, html, stage: true });
    const { staged } = await site.call('get_game', { gameId });
    await (await site.open(staged.testUrl)).shows('next?a');
  });
});

describe('the page', () => {
  it("shows a Creator's text as text", async () => {
    const text = `</title>"'><img src=x>&amp; שלום`;
    const game = await site.publish(saying('ran'), { title: text, description: text });
    const play = await site.open(game.playUrl);
    await play.shows('ran');
    expect(await play.page.title()).toContain(text);
    expect(await play.page.locator('h1, .play-description').allTextContents()).toEqual([
      text,
      text,
    ]);
    expect(await play.page.locator('img[src=x]').count()).toBe(0);
  });

  it('works under another name for the server', async () => {
    const game = await site.publish(saying('ran'));
    const play = await site.newPlayer();
    await play.page.context().unrouteAll();
    await play.goto(game.playUrl.replace('127.0.0.1', 'localhost'));
    await play.shows('ran');
  });

  it('gives the Game every key untouched, and does not scroll', async () => {
    const game = await site.publish(
      probeGame(`<script>
        const keys = [];
        onkeydown = onkeypress = (event) => show(keys.push(event.defaultPrevented || event.code) && keys);
      </script>`),
      { description: LONG_TEXT },
    );
    const play = await site.open(game.playUrl, {
      device: { viewport: { width: 1100, height: 400 } },
    });
    const before = await frameBox(play);
    for (const key of ['ArrowDown', 'Space', 'End']) await play.page.keyboard.press(key);
    await play.shows('ArrowDown,Space,Space,End');
    expect(await frameBox(play)).toEqual(before);
    expect(await play.page.evaluate(() => document.documentElement.scrollHeight)).toBe(400);
  });

  it('gives the keyboard back on a click, even to a Game that cancels the click', async () => {
    const play = await site.play(
      probeGame(
        `<canvas onmousedown="return false"></canvas><script>onkeydown = (e) => show(e.key)</script>`,
      ),
    );
    await play.page.getByRole('button', { name: 'Mute' }).focus();
    await play.game.locator('canvas').click();
    await play.page.keyboard.press('k');
    await play.shows('k');
  });
});

describe('on a phone', () => {
  it('gives the Game most of the screen, and pauses it behind the description', async () => {
    const game = await site.publish(
      probeGame(
        `<script>for (const name of ['pause', 'resume']) MiraDock.on(name, () => show(name))</script>`,
      ),
      { title: 'W'.repeat(80), description: LONG_TEXT },
    );
    const play = await site.open(game.playUrl, { device: PHONE });
    const box = await frameBox(play);
    expect(box.width).toBe(360);
    expect(box.height).toBeGreaterThan(500);
    expect(await play.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

    const about = play.page.getByRole('button', { name: 'About' });
    await about.tap();
    await play.shows('pause');
    expect(await play.page.getByRole('complementary').isVisible()).toBe(true);
    await about.tap();
    await play.shows('resume');
  });

  it('asks for the orientation that the Game needs', async () => {
    const game = await site.publish(saying('ran'), { orientation: 'landscape' });
    const play = await site.open(game.playUrl, { device: PHONE });
    const hint = play.page.getByText('Turn your device sideways');
    expect(await hint.isVisible()).toBe(true);
    await play.page.setViewportSize({ width: 640, height: 360 });
    expect(await hint.isVisible()).toBe(false);
    expect((await frameBox(play)).height).toBe(360);
  });

  it.each(['margin: 0', 'margin: 0; display: flex; justify-content: center'])(
    'fits a fixed-width Game with no viewport tag and a body with %s',
    async (style) => {
      const play = await site.play(
        `<!doctype html><body style="${style}"><canvas width="720" height="400" style="flex: none"></canvas>
        <output style="position: fixed; left: 0"></output>
        <script>setInterval(() => (document.querySelector('output').textContent = innerWidth), 20)</script>`,
        { device: PHONE },
      );
      await play.shows('720');
      expect((await frameBox(play)).width).toBe(360);
    },
  );
});
