import { readFileSync } from 'node:fs';
import { readExamples } from '../../scripts/demo-examples.js';
import { BROKEN_GAMES } from '../support/broken-games.js';
import { PLAYTHROUGHS, TILE_TUSSLE } from '../support/example-playthroughs.js';
import { drawnGame, usePlaytests } from '../support/playtests.js';

// The time limit is raised, since these tests are about what is found and not how fast.
const product = usePlaytests({ LIMIT_PLAYTEST_SECONDS: '55' });
const examples = await readExamples();
let creator;

beforeAll(async () => {
  creator = await product.createCreator(undefined, { allTools: true });
});

async function publish(wanted) {
  const { game, html, boards, achievements, skus } = examples.find(({ slug }) => slug === wanted);
  const { gameId } = await creator.call('publish_game', { ...game, html });
  await creator.call('set_game_leaderboards', { gameId, boards });
  await creator.call('set_game_achievements', { gameId, achievements });
  await creator.call('set_game_skus', { gameId, skus });
  return gameId;
}

const playFast = (args) => creator.call('playtest_game', { clock: 'fast', seed: 1, ...args });

test('every example Game is played here, or in rules-examples.spec.ts', () => {
  const withRules = ['five-pearls', 'lantern-line'];
  expect([...Object.keys(PLAYTHROUGHS), 'tile-tussle', ...withRules].sort()).toEqual(
    examples.map(({ slug }) => slug).sort(),
  );
});

test.each(Object.entries(PLAYTHROUGHS))(
  '%s is played to its end, posts its score, and finds its save after a reload',
  async (slug, { boardId, ...args }) => {
    const result = await playFast({ gameId: await publish(slug), ...args });
    expect(result.problems).toEqual([]);
    const [score, afterReload] = result.values.slice(-2);
    expect(score).toBeGreaterThan(0);
    expect(afterReload).toBe(score);
    expect(Object.values(result.saves).join()).toContain(String(score));
    expect(result.sdkCalls).toContainEqual({
      method: 'leaderboards.submit',
      args: `"${boardId}",${score}`,
      result: JSON.stringify({ best: score, isNewBest: true, rank: 1, recorded: true }),
      count: 1,
    });
  },
);

test("two players finish a round of Tile Tussle across the host's reload", async () => {
  const { ok, players } = await playFast({
    gameId: await publish('tile-tussle'),
    players: TILE_TUSSLE,
  });
  expect(players.map(({ problems }) => problems)).toEqual([[], []]);
  expect(ok).toBe(true);
  // The second player has taken over as the host, and both see the same floor.
  expect(players.map(({ values }) => values)).toEqual([
    [[false, 2, 20, 9, expect.stringContaining('You won!')]],
    [[true, 2, 20, 9, expect.stringContaining('Tester won!')]],
  ]);
  expect(players.flatMap(({ screenshotUrls }) => screenshotUrls)).toHaveLength(2);
});

test.each(BROKEN_GAMES)(
  'a Game that $name is caught, and its fixed twin passes',
  async ({ code, broken, fixed, playtest, problem }) => {
    const problemsOf = async (line) => {
      const result = await playFast({ html: drawnGame(code(line)), ...playtest });
      const problems = result.problems ?? result.players.flatMap((player) => player.problems);
      expect(result.ok).toBe(problems.length === 0);
      return problems;
    };
    expect(await problemsOf(broken)).toMatchObject([problem]);
    expect(await problemsOf(fixed)).toEqual([]);
  },
);

test("the guide's examples run as it says", async () => {
  const { content } = await creator.attempt('get_guide', { topic: 'playtests' });
  const blocks = (text, kind) =>
    [...text.matchAll(new RegExp('```' + kind + '\\n([^]*?)```', 'g'))].map(([, code]) => code);
  const [starCatcher] = blocks(readFileSync('docs/game-sdk.md', 'utf8'), 'html');
  const [tugOfWar] = blocks(content[0].text, 'html');
  const [alone, together] = blocks(content[0].text, 'json').map((json) => JSON.parse(json));
  await creator.call('publish_game', {
    title: 'Star Catcher',
    slug: alone.slug,
    html: starCatcher,
  });
  await creator.call('publish_game', {
    title: 'Tug',
    slug: together.slug,
    html: tugOfWar,
    minPlayers: 2,
    maxPlayers: 2,
  });

  expect(await creator.call('playtest_game', alone)).toMatchObject({
    problems: [],
    saves: { best: '20' },
  });
  expect(await creator.call('playtest_game', together)).toMatchObject({
    players: [{ problems: [] }, { problems: [], values: ['You lost'] }],
  });
});
