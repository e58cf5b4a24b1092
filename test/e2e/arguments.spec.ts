import fc from 'fast-check';
import { gameHtml } from '../support/games.js';
import { useProduct } from '../support/product.js';

const product = useProduct();
let creator, gameId;
beforeAll(async () => {
  creator = await product.createCreator();
  ({ gameId } = await creator.publish({ title: 'Untouched' }));
});

test.each(['user_id', 'creatorId', 'owner_id', 'ACCOUNT-ID', 'actor', 'Owner'])(
  '%s is refused by every tool',
  async (name) => {
    for (const tool of (await creator.client.listTools()).tools) {
      const { code, message } = await creator.refused(tool.name, { [name]: creator.id });
      expect([code, message]).toEqual([
        'validation_error',
        expect.stringContaining(`"${name}" is not allowed`),
      ]);
    }
  },
);

test.each([
  ['staged', 'stage'],
  ['staging', 'stage'],
  ['game_id', 'gameId'],
  ['published', 'publish'],
  ['titel', 'title'],
  ['tags', 'genreTags'],
  ['max_players', 'maxPlayers'],
])('the near miss %s ships nothing and suggests %s', async (typo, meant) => {
  const { message } = await creator.refused('update_game', {
    gameId,
    title: 'Shipped',
    [typo]: true,
  });
  expect(message).toContain(`did you mean "${meant}"`);
  expect((await creator.call('get_game', { gameId })).title).toBe('Untouched');
});

test('other unknown arguments are ignored and named', async () => {
  const { content, structuredContent } = await creator.attempt('get_game', {
    gameId,
    verbose: true,
    constructor: 1,
  });
  expect(structuredContent.ignoredArguments).toEqual(['verbose', 'constructor']);
  expect(content[0].text).toContain('verbose');
  expect((await creator.attempt('get_game_sdk_spec', { verbose: true })).content[1].text).toContain(
    'verbose',
  );
});

test('every wrong argument is named at once', async () => {
  const wrong = {
    slug: 'No Spaces',
    minPlayers: 0,
    orientation: 'up',
    genreTags: ['ok', ' '],
    coverImageUrl: 'http://example.com/a.png',
  };
  const error = await creator.refused('publish_game', wrong);
  expect(error.arguments.sort()).toEqual([
    'coverImageUrl',
    'genreTags.1',
    'html',
    'minPlayers',
    'orientation',
    'slug',
    'title',
  ]);
});

test('length counts characters, as the schema does', async () => {
  const title = '🎲'.repeat(200);
  expect(
    (
      await creator.call(
        'get_game',
        await creator.publish({ title }).then(({ gameId }) => ({ gameId })),
      )
    ).title,
  ).toBe(title);
  expect(
    (await creator.refused('publish_game', { title: `${title}x`, html: gameHtml() })).message,
  ).toContain('201 characters');
});

test.each(['a\0b', 'a\ud800b'])(
  'text that cannot be stored (%#) is refused by name',
  async (text) => {
    const fields = {
      title: text,
      description: text,
      genreTags: [text],
      coverImageUrl: `https://example.com/${text}`,
    };
    const error = await creator.refused('update_game', { gameId, stage: true, ...fields });
    expect(error.arguments.sort()).toEqual([
      'coverImageUrl',
      'description',
      'genreTags.0',
      'title',
    ]);
  },
);

test('no text causes an internal error, and accepted text comes back as it was', async () => {
  const awkward = [
    '😀',
    '\u202eשלום',
    'مرحبا',
    '漢',
    '"',
    "'",
    '\\',
    '\\u0000',
    '{',
    '}',
    ',',
    '%',
    '$1',
    ':id',
    '<b>',
    '\n',
    'NULL',
  ];
  const unit = fc.oneof(
    { weight: 30, arbitrary: fc.constantFrom(...awkward) },
    { weight: 10, arbitrary: fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }) },
    fc.constantFrom('\0', '\ud83d', '\udc00'),
  );
  const text = fc.string({ unit, minLength: 1, maxLength: 8 });
  const outcomes = new Set();

  await fc.assert(
    fc.asyncProperty(
      text,
      text,
      text,
      text,
      fc.boolean(),
      async (title, description, tag, body, stage) => {
        const fields = { title, description, genreTags: [tag], html: gameHtml(body) };
        const target = await creator.publish();
        const { isError, structuredContent } = stage
          ? await creator.attempt('update_game', { ...fields, gameId: target.gameId, stage })
          : await creator.attempt('publish_game', fields);
        outcomes.add(isError ? structuredContent.code : 'ok');
        if (isError) return;
        const named = { gameId: structuredContent.gameId };
        if (stage) await creator.call('publish_staged', named);
        expect(await creator.call('get_game', named)).toMatchObject({
          title: title.trim(),
          description,
          genreTags: [tag.trim()],
        });
      },
    ),
    { seed: 20261, numRuns: 60 },
  );
  expect([...outcomes].sort()).toEqual(['ok', 'validation_error']);
});
