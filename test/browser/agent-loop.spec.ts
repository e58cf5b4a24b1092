import { CoversService } from '../../src/modules/playtest/worker/covers.service.js';
import { connectAgent } from '../support/mcp-clients.js';
import { asUpload, colourAt, plain } from '../support/pictures.js';
import { openPlay } from '../support/players.js';
import { drawnGame, usePlaytests } from '../support/playtests.js';
import { createVisitor } from '../support/visitor.js';
import { until } from '../support/waiting.js';

const product = usePlaytests({ LIMIT_PLAYTESTS_PER_HOUR: '3' });

test('an agent with no memory of a Game fixes a reported fault, and rolls back', async () => {
  const creator = await product.createCreator();
  const levels = Array.from(
    { length: 10_000 },
    (_, index) => `// level ${index} ${'#.'.repeat(18)}`,
  );
  const html = drawnGame(`onkeydown = () => pen.fillRekt(0, 0, 9, 9);\n${levels.join('\n')}`);
  expect(html.length).toBeGreaterThan(500_000);
  const { playUrl } = await creator.publish({ html });
  const player = await openPlay(createVisitor(product.url), playUrl);
  await player.call('reports/send', {
    category: 'bug',
    description: 'Space does nothing',
    viewport: { width: 800, height: 600 },
    errors: [],
  });

  const { call } = await connectAgent(product.url, creator.token, '2.x', true);
  const [{ gameId }] = (await call('list_games')).games;
  const [report] = (await call('get_game_reports', { gameId })).reports;
  const script = [{ action: 'key', key: report.description.split(' ')[0] }];
  const problemsIn = async (version) =>
    (await call('playtest_game', { gameId, version, script })).problems;
  const [{ line }] = await problemsIn('live');
  const { text, versionId } = await call('get_game_source', {
    gameId,
    startLine: line,
    endLine: line,
  });
  const edits = [{ oldText: text, newText: text.replace('Rekt', 'Rect') }];
  const patch = { gameId, baseVersionId: versionId, edits, stage: true };
  expect(JSON.stringify(patch).length).toBeLessThan(html.length / 100);
  await call('edit_game', patch);
  expect(await problemsIn('staged')).toEqual([]);
  await call('publish_staged', { gameId });
  const isFixed = async () =>
    (await call('get_game_source', { gameId, search: 'Rekt' })).matchCount === 0;
  expect(await isFixed()).toBe(true);

  const [, previous] = (await call('list_game_versions', { gameId })).versions;
  await call('restore_game_version', { gameId, versionId: previous.versionId });
  await call('publish_staged', { gameId });
  expect(await isFixed()).toBe(false);
  expect(await problemsIn('live')).toMatchObject([{ line }]);
  expect((await creator.refused('playtest_game', { gameId })).code).toBe('rate_limited');
});

test('a published Game gets a cover, which a snapshot and then an upload outrank', async () => {
  const { call, publish } = await product.createCreator();
  const blank = await publish({ html: drawnGame('view.remove();') });
  const draft = await publish({ html: drawnGame(), publish: false });
  const { gameId, testUrl } = await publish({ html: drawnGame('', '<body bgcolor="blue">') });
  const shown = (source) =>
    until(async () => {
      const { imageSource, imageUrl } = await call('get_game', { gameId });
      return imageSource === source && colourAt(imageUrl);
    });
  expect(await shown('playtest')).toBe('blue');

  const { imageBase64 } = asUpload(await plain('red').png().toBuffer());
  await (await openPlay(createVisitor(product.url), testUrl)).call('snapshot', { imageBase64 });
  expect(await shown('snapshot')).toBe('red');
  await call('set_game_image', { gameId, ...asUpload(await plain('lime').png().toBuffer()) });
  expect(await shown('upload')).toBe('lime');

  await product.sql('DELETE FROM cover_attempts');
  const { currentVersionId } = await call('get_game', { gameId: blank.gameId });
  await product.app.get(CoversService).take(blank.gameId, currentVersionId);
  const others = [blank.gameId, draft.gameId];
  expect(await product.sql('SELECT FROM images WHERE game_id = ANY($1)', [others])).toEqual([]);
});
