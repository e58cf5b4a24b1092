import { getToolUiResourceUri } from '@modelcontextprotocol/ext-apps/app-bridge';
import { build } from 'esbuild';
import { WorkerModule } from '../../src/app/worker.module.js';
import { violationsOn } from '../support/accessibility.js';
import { PHONE, probeGame, usePlayers } from '../support/browser.js';
import { useOtherSite } from '../support/other-site.js';
import { asUpload, plain } from '../support/pictures.js';

const chat = useOtherSite();
const site = usePlayers({}, [WorkerModule]);
const host = await build({ entryPoints: ['test/support/app-host.js'], bundle: true, write: false });

const greeting = (word) =>
  probeGame(
    `<script>onkeydown = async () => show('${word}, ' + (await MiraDock.getPlayer()).displayName); show('Ready')</script>`,
  );

/** Calls show_game as a client would, and shows the result in its app. */
async function showInChat(args, options = {}, device = {}) {
  const { client, attempt } = site.owner;
  const tool = (await client.listTools()).tools.find(({ name }) => name === 'show_game');
  const [resource] = (await client.readResource({ uri: getToolUiResourceUri(tool) })).contents;
  const result = await attempt('show_game', args);
  const { page, errors } = await site.newPlayer({ device });
  await page.goto(
    chat.urlOf('<!doctype html><meta name="viewport" content="width=device-width"><body>'),
  );
  await page.addScriptTag({ content: host.outputFiles[0].text });
  await page.evaluate((given) => showApp(given), { resource, result, ...options });

  const app = page.frameLocator('iframe');
  const embed = app.frameLocator('iframe');
  const game = embed.frameLocator('iframe');
  const openedLink = async () => (await page.waitForFunction(() => window.openedLink)).jsonValue();
  async function play() {
    await embed.getByRole('button', { name: 'Play', exact: true }).click();
    await game.getByText('Ready').waitFor();
    await page.keyboard.press('x');
    return game.getByText(', ').textContent();
  }
  return { page, errors, app, embed, play, openedLink };
}

test("the person plays the live Game, and the client opens the embed's links", async () => {
  const { slug, playUrl } = await site.publish(greeting('Live'));
  const { page, errors, app, embed, play, openedLink } = await showInChat({ slug });
  expect(await play()).toBe('Live, Guest');
  expect(await page.locator('iframe').getAttribute('height')).toBe('500');
  await embed.getByRole('link', { name: 'Play on MiraDock' }).click();
  expect(await openedLink()).toBe(playUrl);

  await app.getByRole('button', { name: 'Make it larger' }).click();
  await app.getByRole('button', { name: 'Make it larger' }).waitFor({ state: 'hidden' });
  expect((await app.locator('iframe').boundingBox()).height).toBe(page.viewportSize().height);
  expect(errors).toEqual([]);
});

test('a staged version plays as a preview, on a phone, in a client whose sandbox has no origin', async () => {
  const { slug, gameId } = await site.publish(greeting('Live'));
  await site.call('update_game', { gameId, html: greeting('Staged'), stage: true });
  const { errors, play } = await showInChat(
    { slug, version: 'staged' },
    { sandbox: 'allow-scripts' },
    PHONE,
  );
  expect(await play()).toBe('Staged, Tester');
  expect(await site.product.sql('SELECT FROM plays WHERE game_id = $1', [gameId])).toEqual([]);
  expect(errors).toEqual([]);
});

test('where the frame is refused, the cover and a link stay', async () => {
  const title = '<img src=x> Maze';
  const { slug, playUrl } = await site.publish(greeting('Live'), { title });
  await site.call('set_game_image', { slug, ...asUpload(await plain('teal').png().toBuffer()) });
  const options = { allowsFrames: false, opensLinks: false, theme: 'dark' };
  const { page, app, openedLink } = await showInChat({ slug }, options, PHONE);
  await app.locator('img').waitFor();
  await app.getByRole('link', { name: 'Play in your browser' }).click();
  expect(await openedLink()).toBe(playUrl);
  await app.getByText(playUrl).waitFor();
  expect(await app.getByRole('heading').textContent()).toBe(title);
  expect(await app.locator('iframe').isVisible()).toBe(false);
  expect(await violationsOn(page.frames()[1])).toEqual([]);
});

test('the card comes back when the Game can no longer be shown', async () => {
  const { slug } = await site.publish(greeting('Live'));
  const { app, embed, play } = await showInChat({ slug });
  await play();
  await site.call('set_game_sharing', { slug, embed: false });
  await embed.locator('body').evaluate(() => location.reload());
  await app.getByRole('link', { name: 'Play in your browser' }).waitFor();
});

test('a failed call shows its reason', async () => {
  const { app } = await showInChat({ slug: 'no-such-game' });
  await app.getByRole('heading', { name: 'No Game to show' }).waitFor();
  expect(await app.locator('#note').textContent()).toContain('no-such-game');
});
