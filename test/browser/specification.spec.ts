import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { SDK_MEMBERS, SDK_VERSION } from '../../src/modules/game-sdk/sdk-members.js';
import { Settings } from '../../src/platform/config/settings.js';
import { packageFile } from '../../src/platform/package.js';
import { probeGame, PHONE, usePlayers } from '../support/browser.js';
import { sectionTwelve } from '../support/games.js';
import { board } from '../support/players.js';

const site = usePlayers();
const specification = readFileSync(packageFile('docs/game-sdk.md'), 'utf8');
const typesFile = packageFile('docs/game-sdk.d.ts');

const examples = [...specification.matchAll(/^```js\n([^]*?)^```/gm)].map(([, code]) => code);
const minimalGame = sectionTwelve(specification);

function declaredMembers() {
  const program = ts.createProgram([typesFile], { strict: true, types: [], lib: ['lib.es5.d.ts'] });
  const checker = program.getTypeChecker();
  const pathsOf = (symbol) => {
    const type = checker.getTypeOfSymbol(symbol);
    const members = type.flags & ts.TypeFlags.Object ? type.getProperties() : [];
    return members.flatMap((member) => [
      member.name,
      ...pathsOf(member).map((path) => `${member.name}.${path}`),
    ]);
  };
  return pathsOf(checker.resolveName('MiraDock', undefined, ts.SymbolFlags.Value, false));
}

describe('the members of the SDK', () => {
  const withGroups = (paths) =>
    [...new Set(paths.flatMap((path) => [path, path.split('.')[0]]))].sort();
  const members = withGroups(SDK_MEMBERS);

  it('are those of the real global', async () => {
    const play = await site.play(probeGame(''));
    const real = await play.evaluate(() => {
      const pathsOf = (owner) =>
        Object.entries(owner).flatMap(([name, member]) => [
          name,
          ...pathsOf(member).map((path) => `${name}.${path}`),
        ]);
      return { members: pathsOf(MiraDock).sort(), version: MiraDock.version };
    });
    expect(real).toEqual({ members, version: SDK_VERSION });
  });

  it('are those of the types, which are served', async () => {
    expect(declaredMembers().sort()).toEqual(members);
    const response = await fetch(`${site.url}/docs/game-sdk.d.ts`);
    expect(await response.text()).toBe(readFileSync(typesFile, 'utf8'));
  });

  it('are those of the specification', () => {
    const named = [...specification.matchAll(/MiraDock\.(\w+(?:\.\w+)*)/g)].map(([, path]) => path);
    expect(withGroups(named)).toEqual(members);
  });

  it('are all that the validator accepts, inside a group too', async () => {
    const codesFor = async (paths) => {
      const html = probeGame(
        `<script>${paths.map((path) => `MiraDock.${path}();`).join('')}</script>`,
      );
      return (await site.call('validate_game', { html })).errors.map(({ code }) => code);
    };
    expect(await codesFor(SDK_MEMBERS)).toEqual(['rules_missing']);
    for (const group of members.filter((path) =>
      members.some((other) => other.startsWith(`${path}.`)),
    )) {
      expect(await codesFor([`${group}.madeUp`])).toEqual(['sdk_unknown_member']);
    }
  });
});

describe('the specification', () => {
  it('has twelve sections, names the default CDN hosts, and is short', () => {
    const numbers = [...specification.matchAll(/^## (\d+)\./gm)].map(([, number]) =>
      Number(number),
    );
    expect(numbers).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    for (const host of new Settings().GAME_CDN_HOSTS) expect(specification).toContain(host);
    // 8,000 tokens, at a cautious three characters each.
    expect(specification.length).toBeLessThan(24_000);
  });

  it('says where to learn about files, and what cannot work', () => {
    const cannotWork = [
      '`top`',
      'SharedArrayBuffer',
      'Service workers',
      'helper iframe',
      'module worker',
    ];
    for (const words of ['create_upload', 'get_guide', ...cannotWork])
      expect(specification).toContain(words);
  });

  it.each(examples.map((code) => [code.split('\n')[0], code]))('runs `%s`', async (_, code) => {
    const game = await site.publish(
      probeGame(`<script type="module">${code}\nshow('ran')</script>`),
      { maxPlayers: 2 },
    );
    await site.call('set_game_leaderboards', { gameId: game.gameId, boards: [board('best')] });
    const play = await site.open(game.testUrl);
    await play.shows('ran');
    expect(play.errors).toEqual([]);
  });
});

describe('section 12', () => {
  const hud = (play, text) => play.game.getByRole('status').filter({ hasText: text }).waitFor();

  it('validates with no error or warning', async () => {
    const report = await site.call('validate_game', { html: minimalGame });
    expect(report).toMatchObject({ ok: true, errors: [], warnings: [] });
  });

  it('is played from the keyboard without a click, and keeps its best score', async () => {
    const play = await site.play(minimalGame);
    await play.page.keyboard.press('Space');
    await hud(play, /Score [1-9]|You caught [1-9]/);
    await play.page.keyboard.down('ArrowLeft');
    await hud(play, /You caught [1-9]/);
    await play.page.keyboard.up('ArrowLeft');

    // The first star falls in the middle, so only steering away can miss it.
    await play.goto(play.page.url());
    await play.page.keyboard.down('ArrowRight');
    await play.page.keyboard.press('Space');
    await hud(play, /You caught 0\. Best [1-9]/);
    expect(play.errors).toEqual([]);
  });

  it('is played by touch on a phone', async () => {
    const play = await site.play(minimalGame, { device: PHONE });
    await play.game.locator('canvas').tap();
    await hud(play, /Score [1-9]|You caught [1-9]/);
    expect(play.errors).toEqual([]);
  });
});
