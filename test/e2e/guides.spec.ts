import { exec, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Settings } from '../../src/platform/config/settings.js';
import { useProduct } from '../support/product.js';
import { servedFile } from '../support/stored-files.js';

const product = useProduct();
let creator, guide;

beforeAll(async () => {
  creator = await product.createCreator(undefined, { allTools: true });
  guide = await creator.call('get_guide', { topic: 'files' });
});

test('with no topic or an unknown one, it names every guide', async () => {
  const topics = readdirSync('docs/guides').map((file) => file.replace('.md', ''));
  for (const topic of [undefined, '', '../tools', 'constructor']) {
    const text = await creator.call('get_guide', { topic });
    expect(text.match(/(?<=^- )[\w-]+/gm).sort()).toEqual(topics);
  }
});

test('a topic may be in any case, and singular', async () => {
  expect(await creator.call('get_guide', { topic: ' File' })).toBe(guide);
});

test("the files guide has the real limits, and links to this server's manual", () => {
  const { LIMIT_VERSION_FILES, LIMIT_VERSION_BYTES, LIMIT_UPLOADED_PAGE_BYTES } = new Settings();
  expect(guide).toContain(`${LIMIT_VERSION_FILES.toLocaleString('en')} files`);
  for (const bytes of [LIMIT_VERSION_BYTES, LIMIT_UPLOADED_PAGE_BYTES])
    expect(guide).toContain(`${bytes / 2 ** 20} MiB`);
  expect(guide).toContain(`](${product.url}/docs/tools#from-the-command-line)`);
});

// `npm test` needs only Node.
const hasTools = ['curl', 'zip'].every((name) => !spawnSync(name, ['--version']).error);

(hasTools ? test : test.skip)("the files guide's example ships a Game and changes it", async () => {
  // The last words before a block name its file or its tool.
  const blocks = [...guide.matchAll(/(?:`([^`\n]+)`:\n\n)?```(\w+)\n([^]*?)```/g)];
  const cwd = await mkdtemp(join(tmpdir(), 'miradock-test-'));
  const answers = [];
  try {
    for (const [, name, language, text] of blocks) {
      const { uploadUrl, versionId } = answers.at(-1) ?? {};
      const code = text.replace('UPLOAD_URL', uploadUrl).replace('VERSION_ID', versionId);
      if (language === 'sh') {
        const { stdout } = await promisify(exec)(code, { cwd, env: { PATH: process.env.PATH } });
        answers.push(JSON.parse(stdout.slice(stdout.indexOf('{'))));
      } else if (name.includes('/')) {
        await mkdir(dirname(join(cwd, name)), { recursive: true });
        await writeFile(join(cwd, name), code);
      } else answers.push(await creator.call(name, JSON.parse(code)));
    }
  } finally {
    await rm(cwd, { recursive: true });
  }
  expect(answers).toMatchObject([
    { command: expect.stringContaining('curl -sS --fail-with-body -T game.zip') },
    { status: 'published', validation: { ok: true, warnings: [] } },
    { staged: { hasHtml: true } },
    { published: true },
  ]);
  const level = async (number) =>
    JSON.parse(await servedFile(product.url, answers[1].gameId, `levels/${number}.json`));
  expect([(await level(1)).craters, (await level(2)).name]).toEqual([5, 'Far Side']);
});
