import fc from 'fast-check';
import { GameValidator } from '../../src/modules/game-sdk/validation/game-validator.js';
import { atOnce, tally } from '../support/counting.js';
import { onRealPostgres } from '../support/databases.js';
import { gameHtml } from '../support/games.js';
import { overlap } from '../support/locks.js';
import { pauseAfter } from '../support/pause.js';
import { useProduct } from '../support/product.js';
import { ReleaseModel } from '../support/release-model.js';
import { createAdmin } from '../support/site.js';
import { replaceStoredPage, storedPages } from '../support/stored-pages.js';

const product = useProduct({ LIMIT_RELEASES_PER_GAME: '25' });
let creator, gameId, slug;
beforeEach(async () => {
  creator = await product.createCreator(undefined, { allTools: true });
  ({ gameId, slug } = await creator.publish({
    title: 'Live',
    description: 'Old',
    html: gameHtml('live'),
  }));
});

const stage = (args) => creator.call('update_game', { gameId, stage: true, ...args });
const read = () => creator.call('get_game', { gameId });
const update = (args) => creator.call('update_game', { gameId, ...args });
const release = (versionId, args = {}) =>
  creator.call('release_game', { gameId, versionId, ...args });
const list = (args = {}) => creator.call('list_game_versions', { gameId, ...args });
const headingOf = (html) => /<h1>(.*?)</.exec(html)[1];
const served = async () => headingOf(await (await fetch(`${product.url}/frame/${gameId}`)).text());
/** The id of each stored version, by its heading. */
const ids = async () =>
  Object.fromEntries(
    (await storedPages(product, gameId)).map(({ id, html }) => [headingOf(html), id]),
  );
const versions = async () =>
  (await storedPages(product, gameId))
    .map(({ state, html }) => `${state}: ${headingOf(html)}`)
    .sort();

test('staged updates merge, and change nothing that is live', async () => {
  await stage({ title: 'First', html: gameHtml('first') });
  await stage({ html: gameHtml('second'), description: null });
  const { staged } = await stage({ title: 'Third' });
  expect(staged).toEqual({
    hasHtml: true,
    metadata: { title: 'Third', description: null },
    updatedAt: expect.stringMatching(/Z$/),
    previewUrl: `${product.url}/play/${slug}?version=staged`,
    versionId: (await ids()).second,
    behindLive: false,
  });
  expect(await read()).toMatchObject({
    title: 'Live',
    description: 'Old',
    versionCount: 1,
    staged: { metadata: staged.metadata },
  });
  expect(await versions()).toEqual(['archived: first', 'live: live', 'staged: second']);
});

test('publish_staged makes it live and archives the old HTML, once', async () => {
  await stage({ title: 'New', description: null, html: gameHtml('new') });
  const results = await atOnce(4, () => creator.attempt('publish_staged', { slug }));
  expect(
    tally(results.map(({ structuredContent: { code, published } }) => code ?? published)),
  ).toEqual({ true: 1, not_found: 3 });
  expect(await read()).toMatchObject({
    title: 'New',
    description: null,
    status: 'published',
    versionCount: 2,
    staged: null,
  });
  expect(await versions()).toEqual(['archived: live', 'live: new']);
});

test('staged metadata alone makes no version', async () => {
  const { currentVersionId } = await read();
  expect((await stage({ title: 'New' })).staged.hasHtml).toBe(false);
  await creator.call('publish_staged', { gameId });
  expect(await read()).toMatchObject({ title: 'New', currentVersionId, versionCount: 1 });
});

test('discard_staged drops it', async () => {
  await stage({ title: 'New', html: gameHtml('new') });
  expect(await creator.call('discard_staged', { slug })).toEqual({ gameId, slug, discarded: true });
  expect(await read()).toMatchObject({ title: 'Live', staged: null });
  expect(await versions()).toEqual(['live: live']);
  expect((await creator.refused('publish_staged', { gameId })).code).toBe('not_found');
});

test.each([
  { status: 'draft' },
  { publish: false },
  { slug: 'renamed' },
  { title: undefined },
  { minPlayers: 3 },
])('%j cannot be staged', async (args) => {
  const error = await creator.refused('update_game', {
    gameId,
    stage: true,
    title: 'New',
    ...args,
  });
  expect([error.code, (await read()).staged]).toEqual(['validation_error', null]);
});

test('a slug that only names the Game is fine in a staged update', async () => {
  expect(
    (await creator.call('update_game', { slug, stage: true, title: 'New' })).staged,
  ).toBeDefined();
  expect((await stage({ slug, title: 'Newer' })).staged.metadata.title).toBe('Newer');
});

test('a direct update leaves the staged version, and warns of it', async () => {
  await stage({ html: gameHtml('staged') });
  const { warnings } = await creator.call('update_game', { gameId, html: gameHtml('direct') });
  expect(warnings).toEqual([expect.stringContaining('publish_staged would replace the live html')]);
  expect(await versions()).toEqual(['archived: live', 'live: direct', 'staged: staged']);
});

test('publish_staged checks the merged result again, and keeps the staged version if it fails', async () => {
  await creator.call('update_game', { gameId, maxPlayers: 4 });
  await stage({ minPlayers: 3, html: gameHtml('new') });
  await creator.call('update_game', { gameId, maxPlayers: 2 });
  expect((await creator.refused('publish_staged', { gameId })).message).toContain('minPlayers');

  await stage({ minPlayers: 2 });
  await replaceStoredPage(product, (await ids()).new, '<h1>new</h1><script>(</script>');
  expect((await creator.refused('publish_staged', { gameId })).validation.ok).toBe(false);
  expect(await versions()).toEqual(['live: live', 'staged: new']);
});

test('publishing what is staged on a draft leaves it a draft, and says so', async () => {
  await creator.call('update_game', { gameId, publish: false });
  await stage({ title: 'New' });
  expect(await creator.call('publish_staged', { gameId })).toMatchObject({
    status: 'draft',
    warnings: [expect.stringContaining('still a draft')],
  });
});

test('displaced staged HTML can be restored, and counts as a version once it has been live', async () => {
  await stage({ html: gameHtml('a') });
  await stage({ html: gameHtml('b') });
  expect(await versions()).toEqual(['archived: a', 'live: live', 'staged: b']);
  expect((await list()).versions.map(({ wasLive }) => wasLive)).toEqual([false, true, false]);
  await creator.call('restore_game_version', { gameId, versionId: (await ids()).a });
  await creator.call('publish_staged', { gameId });
  expect([await served(), (await read()).versionCount]).toEqual(['a', 2]);
});

test('a restored version is published without the staged title, which is then staged again', async () => {
  await update({ html: gameHtml('bad') });
  await stage({ title: 'Secret' });
  const restored = await creator.call('restore_game_version', {
    gameId,
    versionId: (await ids()).live,
  });
  const { warnings } = await creator.call('publish_staged', { gameId });
  expect([await served(), (await read()).title]).toEqual(['live', 'Live']);
  expect(restored.heldMetadata).toEqual({ title: 'Secret' });
  expect((await read()).staged).toMatchObject({ hasHtml: false, metadata: { title: 'Secret' } });
  expect(warnings).toEqual([expect.stringContaining('title was not part of this release')]);
});

test('publish_staged twice at once does not ship the title that a restore set aside', async () => {
  await update({ html: gameHtml('bad') });
  await stage({ title: 'Secret' });
  await creator.call('restore_game_version', { gameId, versionId: (await ids()).live });
  const pause = pauseAfter(product.app.get(GameValidator), 'validate');
  const slower = creator.call('publish_staged', { gameId });
  await pause.reached;
  await creator.call('publish_staged', { gameId });
  pause.resume();
  expect((await slower).warnings).toEqual([expect.stringContaining('live already')]);
  expect([await served(), await read()]).toMatchObject([
    'live',
    { title: 'Live', staged: { metadata: { title: 'Secret' } } },
  ]);
});

describe('a staged version that is older than a live change', () => {
  beforeEach(async () => {
    await stage({ html: gameHtml('v2'), title: 'Two' });
    await update({ html: gameHtml('fix'), title: 'Fixed' });
  });

  test('is published by publish_staged, with a warning that says how to get the change back', async () => {
    const { warnings } = await creator.call('publish_staged', { gameId });
    expect(warnings).toEqual([expect.stringContaining(`${(await ids()).fix}, which release_game`)]);
    expect([await served(), warnings[0]]).toEqual(['v2', expect.stringContaining('"Fixed"')]);
  });

  test('is refused by release_game, unless it may overwrite', async () => {
    const { v2, fix } = await ids();
    expect(await creator.refused('release_game', { gameId, versionId: v2 })).toMatchObject({
      code: 'validation_error',
      behindLive: true,
      currentVersionId: fix,
    });
    expect(await served()).toBe('fix');
    await release(v2, { overwrite: true });
    expect([await served(), await read()]).toMatchObject(['v2', { title: 'Two', staged: null }]);
  });

  test('still warns of that change after other staged HTML has displaced it', async () => {
    await stage({ html: gameHtml('v3') });
    const { v2, fix } = await ids();
    expect((await release(v2)).warnings[0]).toContain(`${fix}, which release_game`);
    expect([await served(), (await read()).title]).toEqual(['v2', 'Fixed']);
  });

  test('stays behind when it is patched, and until each changed part is staged anew', async () => {
    const edits = [{ oldText: 'v2', newText: 'v3' }];
    const patch = { gameId, baseVersionId: (await ids()).v2, edits, stage: true };
    expect(await creator.call('edit_game', patch)).toMatchObject({
      staged: { behindLive: true },
      warnings: [expect.stringContaining('The live html, title changed')],
    });
    expect((await stage({ html: gameHtml('v4') })).staged.behindLive).toBe(true);
    expect((await stage({ title: 'Four' })).staged.behindLive).toBe(false);
  });
});

test('a live change that publishing would keep does not put the staged version behind', async () => {
  await stage({ title: 'Two', genreTags: ['a'] });
  await update({ html: gameHtml('fix'), description: 'New', genreTags: ['a'] });
  expect((await read()).staged.behindLive).toBe(false);
});

describe('release_game', () => {
  test('rolls back in one call, leaves what is staged, and answers as update_game does', async () => {
    await stage({ html: gameHtml('next'), title: 'Secret' });
    const updated = await update({ html: gameHtml('bad') });
    const versionId = (await ids()).live;
    expect(await release(versionId)).toEqual({
      ...updated,
      testUrl: expect.any(String),
      versionId,
    });
    expect(await versions()).toEqual(['archived: bad', 'live: live', 'staged: next']);
    expect(await read()).toMatchObject({
      title: 'Live',
      staged: { metadata: { title: 'Secret' }, behindLive: false },
    });
  });

  test('of the live version releases nothing, and adds notes only where there are none', async () => {
    const versionId = (await ids()).live;
    await stage({ title: 'Secret' });
    const warnings = [];
    for (const notes of ['One', 'One', 'Two'])
      warnings.push((await release(versionId, { notes })).warnings.length);
    expect(warnings).toEqual([1, 1, 2]);
    expect([(await list()).releases, (await read()).title]).toMatchObject([
      [{ notes: 'One' }],
      'Live',
    ]);
  });

  test('refuses archived HTML that no longer passes', async () => {
    await update({ html: gameHtml('new') });
    const versionId = (await ids()).live;
    await replaceStoredPage(product, versionId, '<script>(</script>');
    expect((await creator.refused('release_game', { gameId, versionId })).validation.ok).toBe(
      false,
    );
    expect(await served()).toBe('new');
  });

  test('sees a live change that lands while it validates', async () => {
    const { versionId } = (await stage({ html: gameHtml('v2') })).staged;
    const pause = pauseAfter(product.app.get(GameValidator), 'validate');
    const refusal = creator.refused('release_game', { gameId, versionId });
    await pause.reached;
    await update({ html: gameHtml('fix') });
    pause.resume();
    expect([(await refusal).behindLive, await served()]).toEqual([true, 'fix']);
  });
});

describe('the release log', () => {
  test('has every way that a version goes live, and outlives versions and tokens', async () => {
    await update({ html: gameHtml('direct') });
    const edits = [{ oldText: 'direct', newText: 'edited' }];
    await creator.call('edit_game', { gameId, baseVersionId: (await ids()).direct, edits });
    await stage({ html: gameHtml('one') });
    await creator.call('publish_staged', { gameId });
    await release((await stage({ html: gameHtml('two') })).staged.versionId, {
      notes: ' Level 2 ',
    });
    const { live, direct, edited, one, two } = await ids();
    await release(one, { notes: 'Level 2 crashes' });
    await update({ title: 'No new version' });
    await creator.call('delete_game_version', { gameId, versionId: two });
    await product.sql(`UPDATE mcp_tokens SET name = 'Other' WHERE account_id = $1`, [creator.id]);

    const entry = (kind, versionId, previousVersionId, notes = null) => ({
      ...{ kind, versionId, previousVersionId, notes },
      ...(notes && { notesState: kind === 'rollback' ? 'public' : 'withdrawn' }),
      by: { username: creator.username, agent: 'Test' },
      releasedAt: expect.stringMatching(/Z$/),
    });
    expect((await list()).releases).toEqual([
      entry('rollback', one, two, 'Level 2 crashes'),
      entry('release', two, one, 'Level 2'),
      entry('release', one, edited),
      entry('edit', edited, direct),
      entry('update', direct, live),
      entry('create', live, null),
    ]);
  });

  test('can be read but not added to while the Game is suspended, and is deleted with the Game', async () => {
    await update({ html: gameHtml('new') });
    const { web } = await createAdmin(product);
    await web.post('/admin/games/suspend', { name: slug, reason: 'Gore' });
    for (const versionId of Object.values(await ids())) {
      const refusal = await creator.refused('release_game', { gameId, versionId, notes: 'Mild' });
      expect(refusal.reason).toBe('Gore');
    }
    expect((await list()).releases.map(({ notes }) => notes)).toEqual([null, null]);
    await web.post('/admin/games/restore', { name: slug, reason: 'Mild' });
    await creator.call('delete_game', { gameId, confirmSlug: slug });
    expect(await product.sql('SELECT FROM releases WHERE game_id = $1', [gameId])).toEqual([]);
  });

  test('is paged, and keeps the latest entries', async () => {
    await update({ html: gameHtml('other') });
    const both = await ids();
    for (let turn = 1; turn <= 26; turn++)
      await release(turn % 2 ? both.live : both.other, { notes: `${turn}` });
    const first = await list();
    const last = await list({ releasePage: first.nextReleasePage });
    expect([first.releases.length, last.nextReleasePage]).toEqual([20, null]);
    expect(last.releases.map(({ notes }) => notes)).toEqual(['6', '5', '4', '3', '2']);
  });
});

test("a version that the previous release's code makes live counts as having been live", async () => {
  await stage({ html: gameHtml('new') });
  const setState = (from, to) =>
    product.sql('UPDATE versions SET state = $3 WHERE game_id = $1 AND state = $2', [
      gameId,
      from,
      to,
    ]);
  await setState('live', 'archived');
  await setState('staged', 'live');
  expect((await list()).versions.map(({ wasLive }) => wasLive)).toEqual([true, true]);
});

(onRealPostgres ? describe : describe.skip)('a release that overlaps another request', () => {
  const attempt = (name, args) => async () =>
    (await creator.attempt(name, { gameId, ...args })).structuredContent.code ?? 'ok';

  /** The release has validated and chosen already, so only the Game's lock can stop it. */
  async function releaseDuring(other, versionId) {
    const pause = pauseAfter(product.app.get(GameValidator), 'validate');
    const answer = attempt('release_game', { versionId })();
    await pause.reached;
    return overlap(product, 'Game', other, () => (pause.resume(), answer));
  }

  test('does not undo a fix that is being committed', async () => {
    const { versionId } = (await stage({ html: gameHtml('v2') })).staged;
    const fix = attempt('update_game', { html: gameHtml('fix') });
    expect(await releaseDuring(fix, versionId)).toEqual(['ok', 'validation_error']);
    expect(await served()).toBe('fix');
  });

  test('ships its own version, and not one that is being staged', async () => {
    const { versionId } = (await stage({ html: gameHtml('a') })).staged;
    const restage = attempt('update_game', { html: gameHtml('b'), title: 'Secret', stage: true });
    expect(await releaseDuring(restage, versionId)).toEqual(['ok', 'ok']);
    expect(await versions()).toEqual(['archived: live', 'live: a', 'staged: b']);
    expect((await read()).title).toBe('Live');
  });

  test('leaves the live version in place if its own is being deleted', async () => {
    await update({ html: gameHtml('new') });
    const versionId = (await ids()).live;
    const deletion = attempt('delete_game_version', { versionId });
    expect(await releaseDuring(deletion, versionId)).toEqual(['ok', 'not_found']);
    expect(await versions()).toEqual(['live: new']);
  });
});

test('in any sequence of calls no HTML is lost, and only what is released goes public', async () => {
  const kinds =
    'stage stage stageTitle stageBoth update updateTitle edit stageEdit restore restore release release releaseStaged publish discard';
  const step = fc.record({
    kind: fc.constantFrom(...kinds.split(' ')),
    pick: fc.nat(20),
    overwrite: fc.boolean(),
  });

  /** Applies a step to the model. Returns the matching call, and whether it should be accepted. */
  function callFor(model, { kind, pick, overwrite }, heading, idOf) {
    const stage = kind.startsWith('stage');
    const picked =
      (kind === 'releaseStaged' && model.staged?.heading) ||
      model.stored[pick % model.stored.length];
    const versionId = idOf[picked];
    if (kind === 'restore') return ['restore_game_version', { versionId }, model.restore(picked)];
    if (kind.startsWith('release'))
      return ['release_game', { versionId, overwrite }, model.release(picked, overwrite)];
    if (kind === 'publish' || kind === 'discard') return [`${kind}_staged`, {}, model[kind]()];
    if (/edit$/i.test(kind)) {
      const base = (stage && model.staged?.heading) || model.live;
      const edits = [{ oldText: `<h1>${base}<`, newText: `<h1>${heading}<` }];
      return [
        'edit_game',
        { baseVersionId: idOf[base], edits, stage },
        model.edit({ heading, stage }),
      ];
    }
    const title = /Title|Both/.test(kind) ? `Title ${heading}` : undefined;
    const html = kind.endsWith('Title') ? undefined : gameHtml(heading);
    return [
      'update_game',
      { html, title, stage },
      model.update({ heading: html && heading, title, stage }),
    ];
  }

  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 18, maxLength: 18 }), async (steps) => {
      ({ gameId } = await creator.publish({ title: 'Live', html: gameHtml('start') }));
      const model = new ReleaseModel('start', 'Live');
      let idOf = await ids();
      for (const [index, one] of steps.entries()) {
        const wasBehind = model.isBehind;
        const [tool, args, isAccepted] = callFor(model, one, `v${index}`, idOf);
        const { isError = false, structuredContent } = await creator.attempt(tool, {
          gameId,
          ...args,
        });
        expect({ tool, isError }).toEqual({ tool, isError: !isAccepted });
        if (tool === 'publish_staged')
          expect(/newer than the staged/.test(structuredContent.warnings)).toBe(wasBehind);

        idOf = await ids();
        const { title, staged, versionCount } = await read();
        expect(Object.keys(idOf).sort()).toEqual(model.stored.toSorted());
        expect([await served(), title, versionCount]).toEqual([
          model.live,
          model.title,
          model.versionCount,
        ]);
        expect(
          staged && [
            staged.versionId,
            staged.behindLive,
            staged.metadata.title ?? staged.heldMetadata?.title,
          ],
        ).toEqual(
          model.hasStaged
            ? [idOf[model.staged?.heading] ?? null, model.isBehind, model.stagedTitle?.text]
            : null,
        );
      }
      expect((await list()).releases.map(({ versionId }) => versionId)).toEqual(
        model.log.map((heading) => idOf[heading]),
      );
    }),
    {
      seed: 13,
      numRuns: Number(process.env.RUNS ?? 10),
      endOnFailure: true,
      includeErrorInReport: true,
    },
  );
});
