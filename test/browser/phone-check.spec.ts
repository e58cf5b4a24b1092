import { readExamples } from '../../scripts/demo-examples.js';
import { AutomaticRunsQueue } from '../../src/modules/playtest/worker/automatic-runs.queue.js';
import { drawnGame, usePlaytests } from '../support/playtests.js';
import { quickly } from '../support/quick.js';
import { createMaker } from '../support/site.js';
import { until } from '../support/waiting.js';

const product = usePlaytests();
let maker;
beforeAll(async () => {
  maker = await createMaker(product);
});

const VIEWPORT_TAG = /<meta name="viewport".*>/;
const canvasOf = (width, height) =>
  drawnGame().replace('width="400" height="300"', `width="${width}" height="${height}"`);
const beside = (markup) => canvasOf(300, 200) + markup;

/** With a cover of its own, which must not spare it the check. */
const publish = (game) => maker.publish({ ...game, coverImageUrl: 'https://covers.example/a.png' });

async function problemOf(gameId) {
  const sql = 'SELECT FROM games WHERE id = $1 AND phone_checked_version_id IS NOT NULL';
  await until(async () => (await product.sql(sql, [gameId])).length);
  return (await maker.call('get_game', { gameId })).phoneProblem;
}

const examples = (await readExamples()).map(({ slug, game, html }) => [slug, { ...game, html }]);

test.each([
  ...quickly(examples, ([slug]) => slug === 'maple-rake'),
  [
    'a wide Game that the play page scales down',
    { html: canvasOf(800, 600).replace(VIEWPORT_TAG, '') },
  ],
  [
    'a Game with words that fly past, a parked menu and a long page',
    {
      html: beside(`
    <p style="position: fixed; left: 100%; width: 200px">Menu</p>
    <p id="word" style="position: fixed; left: 200px; white-space: nowrap">${'A long word. '.repeat(9)}</p>
    ${'<p>A line of the story.</p>'.repeat(40)}
    <script>word.animate({ left: ['200px', '0px'] }, 4000)</script>`),
    },
  ],
])('%s fits', async (_name, game) => {
  expect(await problemOf((await publish(game)).gameId)).toBeUndefined();
});

test.each(
  quickly(
    [
      [
        'a board that a tap reveals',
        beside(`<div id="board" hidden style="width: 900px; height: 50px"></div>
    <script>onpointerdown = () => (board.hidden = false)</script>`),
        'the page by 518 px at the right',
      ],
      [
        'a Game too wide to scale down',
        canvasOf(1400, 600).replace(VIEWPORT_TAG, ''),
        '<canvas#view> by 1018 px',
      ],
      [
        'a centred canvas on a page that does not scroll',
        `${canvasOf(800, 300)}<style>
    body { margin: 0; overflow: hidden; display: flex; justify-content: center }</style>`,
        '205 px at the left',
      ],
    ],
    (_row, index) => index === 0,
  ),
)('%s does not fit', async (_name, html, words) => {
  expect(await problemOf((await publish({ html })).gameId)).toContain(words);
});

test('the Creator learns why, and a new orientation, a release and the sweep each check afresh', async () => {
  const { gameId } = await publish({ html: canvasOf(700, 300) });
  expect(await problemOf(gameId)).toContain(
    '390 by 660 px cuts off <canvas#view> by 318 px at the right',
  );
  expect((await maker.web.get(`/app/games/${gameId}`)).text).toContain('318 px at the right');
  await maker.call('update_game', { gameId, orientation: 'landscape' });
  expect(await problemOf(gameId)).toBeUndefined();
  await maker.call('update_game', { gameId, html: canvasOf(700, 600) });
  expect(await problemOf(gameId)).toContain('at the bottom');

  await product.sql(
    'UPDATE games SET phone_checked_version_id = NULL, phone_problem = NULL WHERE id = $1',
    [gameId],
  );
  // The last job may not have ended yet, and the same one is never queued twice.
  await until(async () => {
    await product.app.get(AutomaticRunsQueue).queueMissing();
    return (await maker.call('get_game', { gameId })).phoneProblem;
  });
  expect(await problemOf(gameId)).toContain('at the bottom');
});
