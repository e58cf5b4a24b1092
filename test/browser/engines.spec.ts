import { exec } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { WorkerModule } from '../../src/app/worker.module.js';
import { buildLove, buildPhaser, buildScratch, buildThree } from '../engines/build.js';
import { MAIN_ORIGIN_MODES, usePlayers } from '../support/browser.js';
import { chromiumPath } from '../support/chromium.js';
import { until } from '../support/waiting.js';

// Every Game here shows something red, which turns lime when the right arrow is pressed.

const BUILDS = {
  'phaser.zip': buildPhaser,
  'three.zip': buildThree,
  'love.zip': buildLove,
  'love-threads.zip': (folder) => buildLove(folder, { threads: true }),
  'scratch.html': () => buildScratch('html'),
  'scratch.zip': () => buildScratch('zip'),
};
/** Three times over, since an engine may still be starting on a busy machine. */
const PRESS_RIGHT = Array.from({ length: 3 }).flatMap(() => [
  { action: 'tap' },
  { action: 'key', key: 'right', ms: 100 },
  { action: 'wait', ms: 400 },
]);
let folder;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'miradock-engines-'));
  for (const [name, build] of Object.entries(BUILDS))
    await writeFile(join(folder, name), await build(await mkdtemp(join(folder, 'build-'))));
});
afterAll(() => rm(folder, { recursive: true, force: true }));

/** Which of red and lime fill a good patch of the picture. */
async function coloursIn(picture) {
  const pixels = await sharp(picture).removeAlpha().raw().toBuffer();
  const counts = { red: 0, lime: 0 };
  for (let at = 0; at < pixels.length; at += 3) {
    if (pixels[at + 2] > 60) continue;
    if (pixels[at] > 200 && pixels[at + 1] < 60) counts.red++;
    if (pixels[at] < 60 && pixels[at + 1] > 200) counts.lime++;
  }
  return Object.keys(counts)
    .filter((colour) => counts[colour] > 2000)
    .join();
}

const codesOf = (findings = []) => [...new Set(findings.map(({ code }) => code))].sort();

describe.each(MAIN_ORIGIN_MODES)('a Game from an engine, %s', (_mode, env, hasOwnOrigin) => {
  const site = usePlayers({ ...env, PLAYTEST_CONCURRENCY: '1', CHROMIUM_PATH: chromiumPath() }, [
    WorkerModule,
  ]);

  /** Runs the command that the tool gives, as an agent with a shell would. It stays a draft. */
  async function upload(name) {
    const { command } = await site.call('create_upload', { title: name });
    const { stdout } = await promisify(exec)(command.replace('game.zip', name), { cwd: folder });
    return JSON.parse(stdout);
  }

  async function playtest({ slug }) {
    const { structuredContent, content } = await site.owner.attempt('playtest_game', {
      slug,
      script: PRESS_RIGHT,
    });
    const picture = Buffer.from(content.findLast(({ type }) => type === 'image').data, 'base64');

    return { ...structuredContent, colour: await coloursIn(picture) };
  }

  async function publish({ slug }) {
    // The worker would run a published Game again, for a cover and on a phone.
    return (await site.call('update_game', { slug, status: 'unlisted' })).playUrl;
  }

  function sees({ page }, colour) {
    const stage = page.locator('#play-stage');
    return until(async () => (await coloursIn(await stage.screenshot())) === colour);
  }

  async function turnsLime(play) {
    await sees(play, 'red');
    await play.page.keyboard.press('ArrowRight', { delay: 100 });
    await sees(play, 'lime');
    expect(play.errors).toEqual([]);
    expect(play.outsideRequests).toEqual([]);
  }

  it('Phaser, built by Vite, animates its sprite sheet and plays its music', async () => {
    const game = await upload('phaser.zip');
    expect(game.validation).toMatchObject({ errors: [], warnings: [] });
    expect(await playtest(game)).toMatchObject({ problems: [], colour: 'lime' });

    const play = await site.open(await publish(game));
    await turnsLime(play);
    await until(() => play.evaluate(() => window.hero.x === 300 && window.music.seek > 0.2), 30);
    expect(await play.evaluate(() => window.music.duration)).toBeCloseTo(120);
  });

  it('three.js shows a glTF model with its texture, and turns it', async () => {
    const game = await upload('three.zip');
    expect(game.validation).toMatchObject({ errors: [], warnings: [] });
    expect(await playtest(game)).toMatchObject({ problems: [], colour: 'lime' });
    await turnsLime(await site.open(await publish(game)));
  });

  it('LÖVE runs as WebAssembly, and its IndexedDB save follows the player', async () => {
    const game = await upload('love.zip');
    // Its page links to the engine's site, and the engine can open a URL.
    expect(codesOf(game.validation.warnings)).toEqual(['navigation_blocked', 'popup_blocked']);
    expect(await playtest(game)).toMatchObject({ problems: [], colour: 'lime' });

    const playUrl = await publish(game);
    const player = await site.product.createAccount();
    const play = await site.openAs(player, playUrl);
    await turnsLime(play);
    // The engine writes its files to IndexedDB on this event only.
    await play.evaluate(() => dispatchEvent(new Event('beforeunload')));
    await until(async () => {
      const saves = await site.product.sql('SELECT entries FROM saves WHERE game_id = $1', [
        game.gameId,
      ]);
      return saves.some(({ entries }) => entries.includes('lamp.txt'));
    }, 30);
    await play.goto(playUrl);
    await sees(play, 'lime');
    await play.page.close();
    await sees(await site.openAs(player, playUrl), 'lime');
  });

  it('LÖVE with threads is told why it cannot start', async () => {
    const game = await upload('love-threads.zip');
    const finding = expect.objectContaining({ code: 'isolation_needed', file: 'love.js' });
    expect(game.validation.warnings).toContainEqual(finding);
    expect(await playtest(game)).toMatchObject({ ok: false, unsupported: [finding] });
  });

  if (hasOwnOrigin) {
    it.each(['scratch.html', 'scratch.zip'])('%s from TurboWarp runs its blocks', async (name) => {
      const game = await upload(name);
      // Its page has a policy of its own, and the player has code for links and cloud variables.
      expect(codesOf(game.validation.warnings)).toEqual([
        'network_call',
        'popup_blocked',
        'sanitized',
      ]);
      expect(await playtest(game)).toMatchObject({ problems: [], colour: 'lime' });

      const play = await site.open(await publish(game));
      await play.game.locator('#launch').click();
      await turnsLime(play);
      const playing = await play.evaluate(() => {
        const { soundPlayers } = window.vm.runtime.getSpriteTargetByName('Hero').sprite.soundBank;
        return Object.values(soundPlayers).map(({ isPlaying }) => isPlaying);
      });
      expect(playing).toEqual([true]);
    });
  } else {
    it('a project from TurboWarp is told that its helper iframe needs an origin', async () => {
      const game = await upload('scratch.zip');
      const finding = expect.objectContaining({ code: 'own_origin_needed', file: 'script.js' });
      expect(game.validation.warnings).toContainEqual(finding);
      expect(await playtest(game)).toMatchObject({ ok: false, unsupported: [finding] });
    });
  }
});
