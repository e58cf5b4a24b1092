import { WorkerModule } from '../../src/app/worker.module.js';
import { gameHtml } from '../support/games.js';
import { asUpload, plain } from '../support/pictures.js';
import { useProduct } from '../support/product.js';
import { upload } from '../support/uploads.js';

const product = useProduct({}, [WorkerModule]);
const coverImageUrl = 'https://example.com/cover.png';
let creator;

beforeAll(async () => {
  creator = await product.createCreator(undefined, { allTools: true });
});

/** The result of each way to write a Game's page. */
async function writeEachWay(gameId, stage) {
  const updated = await creator.call('update_game', { gameId, stage, html: gameHtml() });
  const uploaded = await upload(creator, { gameId, stage }, gameHtml('One'));
  const edited = await creator.call('edit_game', {
    gameId,
    stage,
    baseVersionId: uploaded.versionId,
    edits: [{ oldText: 'One', newText: 'Two' }],
  });
  return [updated, uploaded, edited];
}

const asksForCover = ({ validation }) =>
  validation.info.some(({ code }) => code === 'snapshot_missing');

test('a staged write gives its test link once, and get_game gives one for each version', async () => {
  const { gameId } = await creator.publish();
  for (const result of await writeEachWay(gameId, true)) {
    expect(JSON.stringify(result).match(/\?test=/g)).toHaveLength(1);
    expect(result.testUrl).toContain('?test=');
  }
  const { testUrl, staged } = await creator.call('get_game', { gameId });
  expect(staged.testUrl).toContain('?test=');
  expect(staged.testUrl).not.toBe(testUrl);
});

test('no write or refusal asks for a snapshot once a cover is uploaded', async () => {
  const { gameId, ...created } = await creator.publish();
  expect(asksForCover(created)).toBe(true);
  await creator.call('set_game_image', {
    gameId,
    ...asUpload(await plain('red').png().toBuffer()),
  });
  const writes = await writeEachWay(gameId, true);
  const broken = `${gameHtml()}<script>MiraDock.madeUp()</script>`;
  const results = [
    ...writes,
    await creator.call('release_game', { gameId, versionId: writes[2].versionId }),
    await creator.refused('update_game', { gameId, html: broken }),
    await creator.call('update_game', { gameId, title: 'Renamed' }),
    await creator.call('update_game', { gameId, publish: false }),
  ];
  expect(results.filter(asksForCover)).toEqual([]);
  const validation = await creator.call('validate_game', { html: broken });
  expect(asksForCover({ validation })).toBe(true);
});

test('coverImageUrl counts as a cover from the call that sets or stages it, until it is removed', async () => {
  const { gameId, ...created } = await creator.publish({ coverImageUrl });
  const results = [created];
  for (const change of [
    { title: 'Renamed' },
    { coverImageUrl: null },
    { coverImageUrl, stage: true },
    { html: gameHtml(), stage: true },
  ])
    results.push(await creator.call('update_game', { gameId, ...change }));
  expect(results.map(asksForCover)).toEqual([false, false, true, false, false]);
});
