import { readdir, readFile } from 'node:fs/promises';

const EXAMPLES = new URL('../examples/', import.meta.url);

/**
 * Each folder of examples/ is one Game, and its name is the slug. In its game.json, `game` goes to
 * publish_game, `boards` to set_game_leaderboards, `achievements` to set_game_achievements and
 * `skus` to set_game_skus.
 */
export async function readExamples() {
  const entries = await readdir(EXAMPLES, { withFileTypes: true });
  const slugs = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  return Promise.all(slugs.sort().map(readExample));
}

async function readExample(slug) {
  const read = (name, encoding) => readFile(new URL(`${slug}/${name}`, EXAMPLES), encoding);
  try {
    const {
      game,
      boards = [],
      achievements = [],
      skus = [],
    } = JSON.parse(await read('game.json', 'utf8'));
    const html = await read('game.html', 'utf8');
    return {
      slug,
      game,
      boards,
      achievements,
      skus,
      html,
      cover: await read('cover.webp', 'base64'),
    };
  } catch (cause) {
    throw new Error(`Cannot read examples/${slug}: ${cause.message}`, { cause });
  }
}
