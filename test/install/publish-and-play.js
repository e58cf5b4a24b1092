import assert from 'node:assert/strict';
import { launchChromium } from '../support/chromium.js';
import { gameHtml } from '../support/games.js';
import { asUpload, colourAt, plain } from '../support/pictures.js';
import { callerOf } from '../support/sign-up.js';

const html = `${gameHtml()}<button onclick="localStorage.word = 'Played'; this.textContent = localStorage.word">Go</button>`;

/** Uses each kind of file that a package could leave out: threads, bundles, assets, docs and sharp. */
export async function publishAndPlay(url, token) {
  const call = callerOf(url, token);
  const { gameId, playUrl } = await call('publish_game', { title: 'First', html, publish: true });
  await call('set_game_image', { gameId, ...asUpload(await plain('red').png().toBuffer()) });
  assert.equal(await colourAt((await call('get_game', { gameId })).imageUrl), 'red');

  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ ignoreHTTPSErrors: true });
    const problems = [];
    page.on('pageerror', (error) => problems.push(error));
    page.on('response', (answer) => answer.status() >= 400 && problems.push(answer.url()));
    for (const address of [url, `${url}/docs/game-sdk`, playUrl]) await page.goto(address);
    await page.frameLocator('iframe').getByText('Go').click();
    await page.frameLocator('iframe').getByText('Played', { exact: true }).waitFor();
    assert.deepEqual(problems, []);
  } finally {
    await browser.close();
  }
}
