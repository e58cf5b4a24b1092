import assert from 'node:assert/strict';
import { searchWordsOf } from '../../dist/src/modules/games/search-words.js';
import { gameHtml } from '../support/games.js';
import { openPlay } from '../support/players.js';
import { slugsIn } from '../support/site.js';
import { createVisitor, PASSWORD } from '../support/visitor.js';
import { growthRow, milliseconds } from './measure.js';
import { atTwoSizes, withSite } from './site.js';

const SIZES = [100_000, 10_000];
const VOCABULARY = 20_000;

/** Five letters, so that no word starts another. */
const word = (rank) => (36 ** 4 * 10 + ((rank * 7919) % 36 ** 4)).toString(36);

/** Words are drawn as in real text: the nth commonest is n times rarer than the first. */
function gameWriter() {
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const words = (count, among = VOCABULARY) =>
    Array.from({ length: count }, () => word(Math.floor(among ** random())));
  return () => {
    const game = {
      title: words(3).join(' '),
      description: words(25).join(' '),
      genreTags: words(2, 40),
    };
    return {
      ...game,
      words: searchWordsOf(game),
      players: random() < 0.2 ? Math.floor(1 / random()) : 0,
    };
  };
}

async function seedGames(site, count) {
  await site.sql(
    `INSERT INTO accounts (id, username, display_name, is_admin, created_at)
     SELECT md5(n::text)::uuid, 'maker-' || n, 'Maker', false, now() FROM generate_series(0, $1 / 10) n`,
    [count],
  );
  const write = gameWriter();
  for (let done = 0; done < count; done += 5000) {
    await site.sql(
      `INSERT INTO games (id, owner_id, slug, title, description, genre_tags, orientation, min_players, max_players,
         status, access_mode, created_at, updated_at, published_at, search_words, popularity)
       SELECT gen_random_uuid(), md5((n / 10)::text)::uuid, 'game-' || n, title, description, "genreTags", 'any', 1, 1,
         CASE WHEN n % 5 = 0 THEN 'draft' ELSE 'published' END, 'everyone', now(), now(), now() - n * interval '1 minute', words, players
       FROM json_to_recordset($1) AS made (n int, title text, description text, "genreTags" text[], words tsvector, players int)`,
      [
        JSON.stringify(
          Array.from({ length: 5000 }, (_, index) => ({ ...write(), n: done + index })),
        ),
      ],
    );
  }
  await site.sql(`UPDATE games SET phone_problem = 'Too wide.' WHERE slug LIKE '%1'`);
  // This player has played and liked one Game in ten.
  const player = createVisitor(site.url);
  await player.post('/signup', { username: 'player', password: PASSWORD });
  await site.sql(
    `WITH played AS (
       INSERT INTO last_plays SELECT g.id, a.id, g.id, published_at FROM games g, accounts a
       WHERE slug LIKE '%2' AND username = 'player' RETURNING *)
     INSERT INTO likes (game_id, account_id, liked_at) SELECT game_id, account_id, played_at FROM played`,
  );
  await site.sql('VACUUM ANALYZE');
  const guest = createVisitor(site.url);
  return { guest, player, phone: { get: (path) => guest.get(path, { 'user-agent': 'Mobile' }) } };
}

const PAGES = {
  home: () => '/',
  genre: (turn) => `/games?genre=${word(1 + (turn % 30))}`,
  'search for a common word': (turn) => `/games?q=${word(1 + (turn % 10))}`,
  'search for a word in 1% of Games': (turn) => `/games?q=${word(250 + (turn % 100))}`,
  'search for a rare word': (turn) => `/games?q=${word(2000 + (turn % 100))}`,
  'search with a typo': (turn) => `/games?q=${word(250 + (turn % 100))}q`,
  'search with a word to spare': (turn) => `/games?q=${word(250 + (turn % 100))}+unheard`,
  'search for two words': (turn) => `/games?q=${word(1 + (turn % 20))}+${word(30 + (turn % 50))}`,
};

/** The name of each row, who asks, and for what. */
const VISITS = [
  ...Object.entries(PAGES).map(([name, pathAt]) => [name, 'guest', pathAt]),
  ...['home', 'genre', 'search for a common word'].map((name) => [
    `${name}, on a phone`,
    'phone',
    PAGES[name],
  ]),
  ['home, with played and liked Games', 'player', PAGES.home],
];

export const benchCatalogue = () =>
  atTwoSizes(
    seedGames,
    async (visitors) => {
      const rows = [];
      for (const [name, who, pathAt] of VISITS) {
        const measures = visitors.map(({ [who]: visitor }) => {
          let turn = 0;
          return () =>
            milliseconds(async () =>
              assert.ok(slugsIn(await visitor.get(pathAt(turn++))).length > 0),
            );
        });
        rows.push(await growthRow(name, measures, SIZES));
      }
      return rows;
    },
    SIZES,
  );

export const benchRepeatVisit = () =>
  withSite(['api'], async (site) => {
    const { call } = await site.signUp('agent');
    const { playUrl } = await call('publish_game', {
      title: 'Large',
      html: gameHtml().padEnd(1_000_000),
      publish: true,
    });
    const visitor = createVisitor(site.url);
    const visit = async (headers) =>
      visitor.get((await openPlay(visitor, playUrl)).config.documentPath, headers);
    const first = await visit({});
    const second = await visit({ 'if-none-match': first.headers.get('etag') });
    const [ours, baseline] = [second.text.length, first.text.length];
    return [
      {
        name: "A Game's HTML on a repeat visit, against the first",
        ours,
        baseline,
        unit: 'bytes',
        target: 'none',
        met: ours === 0,
      },
    ];
  });
