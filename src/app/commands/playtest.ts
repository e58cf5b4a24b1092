import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { PlayerReport, PlaytestResult } from '../../modules/playtest/playtest-report.js';
import { StartupError } from '../../platform/errors.js';
import { textOfFile } from '../../platform/text-of-file.js';
import { counted } from '../../platform/text.js';
import { connect, explainFailure } from './connect.js';
import type { ServerOptions } from './connect.js';
import { offlineSettings, printFindings, withLocalGame } from './game-file.js';
import type { Played } from './playtest-here.js';

export interface PlaytestOptions extends ServerOptions {
  script?: string;
  slug?: string;
  staged?: boolean;
  screenshots?: string;
  json?: boolean;
  strict?: boolean;
}

type Arguments = Record<string, unknown>;

/** The file holds a list of steps, or the tool's arguments. */
async function readArguments(path: string | undefined): Promise<Arguments> {
  if (path === undefined) return {};
  try {
    const given: unknown = JSON.parse(textOfFile(await readFile(path)));
    if (typeof given !== 'object' || given === null) throw new Error('it holds a single value');
    return Array.isArray(given) ? { script: given } : (given as Arguments);
  } catch (error) {
    throw new StartupError(
      `Cannot read the script ${path}: ${(error as Error).message}. It must be JSON: a list of steps, or the arguments of playtest_game.`,
    );
  }
}

async function playOnServer(options: PlaytestOptions, args: Arguments): Promise<Played> {
  const call = async () => {
    const client = await connect(options);
    const { slug, staged } = options;
    const all = {
      ...args,
      ...(slug && { slug }),
      ...(staged && { version: 'staged' }),
      structured: true,
    };
    return client.callTool({ name: 'playtest_game', arguments: all }).finally(() => client.close());
  };
  const { isError, content, structuredContent } = (await call().catch((error: unknown) =>
    explainFailure(`playtest at ${options.url}`, error),
  )) as CallToolResult;
  if (isError) throw new StartupError(String(structuredContent?.message));
  const images = content.flatMap((block) => (block.type === 'image' ? block.data : []));
  return { result: structuredContent as PlaytestResult, images };
}

async function play(path: string | undefined, options: PlaytestOptions): Promise<Played> {
  const args = await readArguments(options.script);
  if (options.staged && !options.slug) throw new StartupError('--staged needs --slug.');
  if (path === undefined) {
    if (options.slug) return playOnServer(options, args);
    throw new StartupError('Give the path of an HTML file, a folder or a zip, or --slug.');
  }
  const settings = offlineSettings();
  return withLocalGame(path, settings, async ({ build, isPageOnly }) => {
    if (isPageOnly && (options.slug ?? options.token))
      return playOnServer(options, { ...args, html: build.html.toString() });
    if (options.slug)
      throw new StartupError(
        'A folder or a zip is played on this machine, so leave out --slug. To play it on the server, send it with `miradock publish --stage`, and give only --slug and --staged.',
      );
    return (await import('./playtest-here.js')).playHere(path, build, args, settings);
  });
}

function print(
  name: string,
  players: Partial<PlayerReport>[],
  { ok, seed, unsupported = [] }: PlaytestResult,
) {
  printFindings(name, { errors: [], warnings: unsupported, info: [] });
  for (const [index, { problems = [], warnings = [], values, achievements }] of players.entries()) {
    const who = players.length > 1 ? `Player ${index + 1}: ` : '';
    const worded = <Finding extends { message: string; step?: number }>(finding: Finding) => ({
      ...finding,
      message: who + (finding.step === undefined ? '' : `Step ${finding.step}: `) + finding.message,
    });
    printFindings(name, { errors: problems.map(worded), warnings: warnings.map(worded), info: [] });
    for (const [label, list] of Object.entries({ Values: values, Achievements: achievements }))
      if (list) console.log(`${who}${label}: ${JSON.stringify(list)}`.replace(/\p{Cc}/gu, ' '));
  }
  const count = players.reduce((sum, { problems = [] }) => sum + problems.length, 0);
  console.log(
    (ok ? 'No problems.' : `${counted(count, 'problem')}.`) +
      (seed === undefined ? '' : ` The seed was ${seed}.`),
  );
}

/** Sets the exit status to 1 if the Game has a problem. */
export async function playtestFile(
  path: string | undefined,
  options: PlaytestOptions,
): Promise<void> {
  const { result, images } = await play(path, options);
  const players = result.players ?? [result];
  if (options.screenshots) {
    await mkdir(options.screenshots, { recursive: true });
    for (const [index, image] of images.entries())
      await writeFile(join(options.screenshots, `playtest-${index + 1}.jpg`), image, 'base64');
  }
  if (options.json) console.log(JSON.stringify(result));
  else print(path ?? options.slug ?? '', players, result);
  const hasWarnings = !!result.unsupported || players.some(({ warnings }) => warnings);
  if (!result.ok || (options.strict && hasWarnings)) process.exitCode = 1;
}
